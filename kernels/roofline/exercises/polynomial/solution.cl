kernel void polynomial(global const float *x, constant float *c, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = c[7];
    for (int k = 6; k >= 0; k--)
        sum = sum * x[i] + c[k];
    y[i] = sum;
}
