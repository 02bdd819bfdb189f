kernel void sixteen_bins(global const int *x, global int *bins)
{
    local int own[16];
    const int me = get_local_id(0);
    if (me < 16)
        own[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[x[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 16)
        atomic_add(&bins[me], own[me]);
}
