inline float4 axpy(float a, float4 x, float4 y) { return mad((float4)(a), x, y); }

kernel void saxpy(const float a, global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (4 * i + 3 < n)
        vstore4(axpy(a, vload4(i, x), vload4(i, y)), i, y);
    else
        for (int k = 4 * i; k < n; k++)
            y[k] += a * x[k];
}
