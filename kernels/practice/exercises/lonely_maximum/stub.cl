kernel void lonely_maximum(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0), size = get_local_size(0);
    part[me] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0) {
        for (int k = 1; k < size; k++)
            part[k] = max(part[k], part[k - 1]);
        y[get_group_id(0)] = part[size - 1];
    }
}
