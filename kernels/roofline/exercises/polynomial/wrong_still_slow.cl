// expect: slow
kernel void polynomial(global const float *x, constant float *c, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = c[0];
    for (int k = 1; k < 8; k++)
        sum += c[k] * pow(x[i], (float)k);
    y[i] = sum;
}
