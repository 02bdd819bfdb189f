kernel void flip_tile(global const int *x, global int *y, int n)
{
    local int tile[32][32];
    const int me = get_local_id(0), left = 32 * get_group_id(0), top = 32 * get_group_id(1);
    for (int k = get_local_id(1); k < 32; k += get_local_size(1))
        tile[k][me] = x[(top + k) * n + left + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_id(1); k < 32; k += get_local_size(1))
        y[(left + k) * n + top + me] = tile[me][k];
}
