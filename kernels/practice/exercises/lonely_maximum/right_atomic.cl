kernel void lonely_maximum(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0);
    if (me == 0)
        part[0] = INT_MIN;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_max(part, x[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        y[get_group_id(0)] = part[0];
}
