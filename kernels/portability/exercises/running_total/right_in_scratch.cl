kernel void running_total(global const int *x, global int *y, local int *scratch)
{
    const size_t me = get_local_id(0);
    scratch[me] = x[get_global_id(0)];
    for (size_t d = 1; d < get_local_size(0); d <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int earlier = me < d ? 0 : scratch[me - d];
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[me] += earlier;
    }
    y[get_global_id(0)] = scratch[me];
}
