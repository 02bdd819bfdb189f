kernel void running_total(global const int *x, global int *y, local int *scratch)
{
    const int me = get_local_id(0);
    int v = x[get_global_id(0)];
    for (int d = 1; d < get_local_size(0); d *= 2) {
        scratch[me] = v;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= d)
            v += scratch[me - d];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[get_global_id(0)] = v;
}
