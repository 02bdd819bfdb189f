kernel void running_total(global const int *x, global int *y, local int *scratch)
{
    scratch[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int total = 0;
    for (int i = 0; i <= get_local_id(0); i++)
        total += scratch[i];
    y[get_global_id(0)] = total;
}
