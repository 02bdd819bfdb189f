kernel void sparse_tree(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0);
    int mine = x[get_global_id(0)];
    for (int gap = get_local_size(0) >> 1; gap; gap >>= 1) {
        if (me >= gap && me < 2 * gap)
            part[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            mine = mine + part[me + gap];
    }
    if (!me)
        y[get_group_id(0)] = mine;
}
