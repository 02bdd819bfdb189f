kernel void to_records(global const int *x, global int *y)
{
    local int tile[16][130];
    const int me = get_local_id(0), size = get_local_size(0);
    const int n = get_global_size(0), start = get_group_id(0) * size;
    for (int field = 0; field < 16; field++)
        tile[field][me] = x[field * n + start + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = me; k < 16 * size; k += size)
        y[16 * start + k] = tile[k & 15][k >> 4];
}
