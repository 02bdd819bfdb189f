kernel void five_taps(global const float *x, constant float *weights, global float *y, const int n)
{
    const long i = get_global_id(0);
    if (i >= n)
        return;
    y[i] = 0;
    for (long j = i + 2; j >= i - 2; j--)
        y[i] += *(weights + (j - i + 2)) * (j < 0 ? x[0] : j >= n ? x[n - 1] : x[j]);
}
