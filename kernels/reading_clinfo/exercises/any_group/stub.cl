kernel void any_group(global const float *x, global float *y, const int n)
{
    const int i = get_group_id(0) * 256 + get_local_id(0);
    if (i < n)
        y[i] = x[i] * x[i];
}
