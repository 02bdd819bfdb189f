// expect: race
kernel void times_table(global const float *across, global const float *down,
                        global float *table, const int width)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    table[row + column] = down[row] * across[column];
}
