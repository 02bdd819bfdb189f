kernel void fair_shares(global const float *x, global float *y, int each)
{
    const int size = get_local_size(0), first = get_group_id(0) * size * each + get_local_id(0);
    for (int k = 0; k < each; k++)
        y[first + k * size] = 3.0f * x[first + k * size];
}
