kernel void to_soa(global const float *aos, global float *soa, const int n)
{
    const int x = get_global_id(0);
    if (x >= n)
        return;
    for (int i = 0; i < 9; i++)
        soa[i * n + x] = aos[9 * x + i];
}
