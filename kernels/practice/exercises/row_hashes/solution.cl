kernel void row_hashes(global const uint *x, global uint *y, int width)
{
    local uint tile[32][33];
    const int me = get_local_id(0), top = 32 * get_group_id(0);
    uint v = 0;
    for (int left = 0; left < width; left += 32) {
        for (int row = 0; row < 32; row++)
            tile[row][me] = x[(top + row) * width + left + me];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 32; k++)
            v = (v ^ v >> 7) * 5 + tile[me][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[top + me] = v;
}
