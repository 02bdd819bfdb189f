kernel void mend_fade(global const float *a, global const float *b, global float *out, const int n)
{
    const int i = get_global_id(0);
    if (i <= n) {
        const float t = i / (n - 1);
        out[i] = a[i] + t * (b[i] - a[i]);
    }
}
