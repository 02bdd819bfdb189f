kernel void polynomial(global const float *x, constant float *c, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n) {
        float sum = 0, power = 1;
        for (int k = 0; k < 8; k++, power *= x[i])
            sum += c[k] * power;
        y[i] = sum;
    }
}
