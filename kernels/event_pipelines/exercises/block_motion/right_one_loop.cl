kernel void block_motion(global const uchar *current, global const uchar *previous,
                         global int *motion, int width, int height)
{
    const int left = 8 * get_global_id(0), top = 8 * get_global_id(1);
    if (left >= width || top >= height) return;
    ushort sum = 0;
    for (int k = 0; k < 64; k++) {
        const int at = (top + k / 8) * width + left + k % 8;
        sum += abs(current[at] - previous[at]);
    }
    motion[top * width / 64 + left / 8] = sum;
}
