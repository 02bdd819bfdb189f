// expect: race
kernel void spare_room(global const int *x, global int *y, int rows)
{
    const int me = get_local_id(0), size = get_local_size(0);
    local int stage[64];
    for (int row = 0; row < rows; row++) {
        const int start = row * get_global_size(0) + get_group_id(0) * size;
        stage[me] = x[start + me];
        barrier(CLK_LOCAL_MEM_FENCE);
        y[start + me] = stage[size - 1 - me];
    }
}
