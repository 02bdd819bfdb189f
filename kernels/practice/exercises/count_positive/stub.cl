kernel void count_positive(global const int *x, global int *count)
{
    if (x[get_global_id(0)] > 0)
        atomic_inc(count);
}
