kernel void same_sum(global const int *x, global const int *offsets, global int *y, int count)
{
    local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_id(0); k < count; k += get_local_size(0))
        atomic_add(&total, offsets[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = x[get_global_id(0)] + total;
}
