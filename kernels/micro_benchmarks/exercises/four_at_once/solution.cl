kernel void four_at_once(global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (4 * i + 4 <= n) {
        const float4 v = vload4(i, x);
        vstore4(v * v + 1.0f, i, y);
    } else {
        for (int j = 4 * i; j < n; j++)
            y[j] = x[j] * x[j] + 1.0f;
    }
}
