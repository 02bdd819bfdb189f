kernel void mend_fade(global const float *a, global const float *b, global float *out, const int n)
{
    const float step = n > 1 ? 1.0f / (n - 1) : 0.0f;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = (1 - i * step) * a[i] + i * step * b[i];
}
