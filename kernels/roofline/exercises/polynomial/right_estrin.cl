kernel void polynomial(global const float *x, constant float *c, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    const float v = x[i], v2 = v * v;
    const float low = c[0] + c[1] * v + (c[2] + c[3] * v) * v2;
    const float high = c[4] + c[5] * v + (c[6] + c[7] * v) * v2;
    y[i] = low + high * v2 * v2;
}
