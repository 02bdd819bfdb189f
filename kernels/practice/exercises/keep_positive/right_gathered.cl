kernel void keep_positive(global const int *x, global int *y, global int *count)
{
    local int own, start, kept[256];
    const int me = get_local_id(0), value = x[get_global_id(0)];
    if (me == 0)
        own = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value > 0)
        kept[atomic_inc(&own)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        start = atomic_add(count, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < own)
        y[start + me] = kept[me];
}
