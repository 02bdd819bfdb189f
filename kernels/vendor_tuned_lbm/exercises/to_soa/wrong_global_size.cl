// expect: overrun
kernel void to_soa(global const float *aos, global float *soa, const int n)
{
    const int x = get_global_id(0);
    if (x >= n)
        return;
    for (int i = 0; i < 9; i++)
        soa[i * get_global_size(0) + x] = aos[9 * x + i];
}
