kernel void mend_fade(global const float *a, global const float *b, global float *out, const int n)
{
    const int i = get_global_id(0);
    if (i >= n) return;
    out[i] = n == 1 ? a[0] : mix(a[i], b[i], i / (n - 1.0f));
}
