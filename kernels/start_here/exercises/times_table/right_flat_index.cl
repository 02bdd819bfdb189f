kernel void times_table(global const float *across, global const float *down,
                        global float *table, int width)
{
    const size_t i = get_global_id(0) + width * get_global_id(1);
    table[i] = across[i % width] * down[i / width];
}
