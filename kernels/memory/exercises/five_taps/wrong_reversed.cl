// expect: wrong "reverse order"
kernel void five_taps(global const float *x, constant float *weights, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < 5; k++)
        sum += weights[4 - k] * x[clamp(i + k - 2, 0, n - 1)];
    y[i] = sum;
}
