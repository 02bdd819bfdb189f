// expect: wrong
kernel void same_sum(global const int *x, global const int *offsets, global int *y, int count)
{
    local int total;
    int mine = 0;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_id(0); k < count; k += get_local_size(0))
        mine += offsets[k];
    atomic_add(&total, mine);
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = x[get_global_id(0)] + mine;
}
