kernel void times_table(global const float *across, global const float *down,
                        global float *table, const int width)
{
    // Find this work-item's column and row, then write one element of table.
}
