kernel void lonely_scan(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0), size = get_local_size(0);
    part[me] = x[get_global_id(0)];
    for (int gap = 1; gap < size; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me & gap)
            part[me] += part[(me & -gap) - 1];
    }
    y[get_global_id(0)] = part[me];
}
