kernel void block_motion(global const uchar *current, global const uchar *previous,
                         global int *motion, int width, int height)
{
    const int bx = get_global_id(0), by = get_global_id(1);
    if (bx >= width / 8 || by >= height / 8) return;
    int sum = 0;
    for (int j = 0; j < 8; j++)
        for (int i = 0; i < 8; i++) {
            const int at = (8 * by + j) * width + 8 * bx + i;
            sum += abs_diff(current[at], previous[at]);
        }
    motion[by * (width / 8) + bx] = sum;
}
