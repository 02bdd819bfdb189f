kernel void to_soa(global const float *aos, global float *soa, const int n)
{
    const int x = get_global_id(0);
    if (x >= n)
        return;
    // Copy the nine populations of cell x.
}
