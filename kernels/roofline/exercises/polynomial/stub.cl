kernel void polynomial(global const float *x, constant float *c, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < 8; k++)
        sum += c[k] * pow(x[i], (float)k);
    y[i] = sum;
}
