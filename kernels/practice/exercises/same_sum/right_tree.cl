kernel void same_sum(global const int *x, global const int *offsets, global int *y, int count)
{
    local int part[256];
    const int me = get_local_id(0), size = get_local_size(0);
    int mine = 0;
    for (int k = me; k < count; k += size)
        mine += offsets[k];
    part[me] = mine;
    for (int gap = size / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = x[get_global_id(0)] + part[0];
}
