kernel void running_total(global const int *x, global int *y, local int *scratch)
{
    const int me = get_local_id(0);
    int v = x[get_global_id(0)];
    // for (int d = 1; d < 32; d *= 2) {
    //     int earlier = __shfl_up_sync(0xffffffff, v, d);
    //     if (threadIdx.x % 32 >= d) v += earlier;
    // }
    y[get_global_id(0)] = v;
}
