kernel void sparse_tree(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0);
    if (me == 0)
        part[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part, x[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        y[get_group_id(0)] = part[0];
}
