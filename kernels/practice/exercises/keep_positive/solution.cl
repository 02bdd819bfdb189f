kernel void keep_positive(global const int *x, global int *y, global int *count)
{
    local int own, start;
    const int value = x[get_global_id(0)];
    const bool leader = get_local_id(0) == 0, kept = value > 0;
    if (leader)
        own = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int place = atomic_add(&own, kept);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leader)
        start = atomic_add(count, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (kept)
        y[start + place] = value;
}
