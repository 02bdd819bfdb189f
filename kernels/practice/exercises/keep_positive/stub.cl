kernel void keep_positive(global const int *x, global int *y, global int *count)
{
    const int value = x[get_global_id(0)];
    if (value > 0)
        y[atomic_inc(count)] = value;
}
