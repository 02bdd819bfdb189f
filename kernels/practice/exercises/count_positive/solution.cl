kernel void count_positive(global const int *x, global int *count)
{
    local int own;
    const bool leader = get_local_id(0) == 0;
    if (leader)
        own = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x[get_global_id(0)] > 0)
        atomic_inc(&own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leader)
        atomic_add(count, own);
}
