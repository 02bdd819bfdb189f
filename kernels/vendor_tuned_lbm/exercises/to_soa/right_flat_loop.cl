kernel void to_soa(global const float *aos, global float *soa, const int n)
{
    for (size_t k = get_global_id(0); k < 9 * (size_t)n; k += get_global_size(0))
        soa[k % 9 * n + k / 9] = aos[k];
}
