// expect: overrun
kernel void any_group(global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    y[i] = x[i] * x[i];
}
