kernel void three_in_one(global const float *x, global const float *skip, global float *y,
                         const float a, const float b, const int n)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    float t = fma(a, x[i], b);
    if (t < 0)
        t = 0;
    y[i] = skip[i] + t;
}
