kernel void sixteen_bins(global const int *x, global int *bins)
{
    local int own[16];
    for (int bin = get_local_id(0); bin < 16; bin += get_local_size(0))
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(own + x[get_global_id(0)], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < 16; bin += get_local_size(0))
        atomic_add(bins + bin, own[bin]);
}
