kernel void same_sum(global const int *x, global const int *offsets, global int *y, int count)
{
    int total = 0;
    for (int k = 0; k < count; k++)
        total += offsets[k];
    y[get_global_id(0)] = x[get_global_id(0)] + total;
}
