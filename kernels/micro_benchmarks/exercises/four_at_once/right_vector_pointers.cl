kernel void four_at_once(global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n / 4) {
        const float4 v = ((global const float4 *)x)[i];
        ((global float4 *)y)[i] = fma(v, v, (float4)1);
    }
    if (i == 0)
        for (int j = n - n % 4; j < n; j++)
            y[j] = 1 + x[j] * x[j];
}
