kernel void four_at_once(global const float *x, global float *y, const int n)
{
    const int first = 4 * get_global_id(0), count = clamp(n - first, 0, 4);
    float four[4] = {0};
    for (int j = 0; j < count; j++)
        four[j] = x[first + j];
    const float4 v = vload4(0, four);
    vstore4(v * v + 1, 0, four);
    for (int j = 0; j < count; j++)
        y[first + j] = four[j];
}
