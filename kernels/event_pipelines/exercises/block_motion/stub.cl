kernel void block_motion(global const uchar *current, global const uchar *previous,
                         global int *motion, int width, int height)
{
    const int bx = get_global_id(0), by = get_global_id(1);
    // Add up this block's 64 differences, and store the sum. The blocks go row by row.
}
