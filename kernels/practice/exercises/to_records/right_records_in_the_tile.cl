kernel void to_records(global const int *x, global int *y)
{
    local int tile[128 * 17];
    const int me = get_local_id(0), size = get_local_size(0);
    for (int field = 0; field < 16; field++)
        tile[17 * me + field] = x[field * get_global_size(0) + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    global int *out = y + 16 * get_group_id(0) * size;
    for (int round = 0, k = me; round < 16; round++, k += size)
        out[k] = tile[k + k / 16];
}
