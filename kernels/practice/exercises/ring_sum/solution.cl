kernel void ring_sum(global const int *ring, global int *y, int length)
{
    const int i = get_global_id(0);
    int total = 0;
    for (int k = 0; k < 32; k++)
        total += ring[(i + k * k) & (length - 1)];
    y[i] = total;
}
