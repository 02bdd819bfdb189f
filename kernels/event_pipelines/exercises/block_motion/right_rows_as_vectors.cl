kernel void block_motion(global const uchar *current, global const uchar *previous,
                         global int *motion, int width, int height)
{
    const int bx = get_global_id(0), by = get_global_id(1), across = width >> 3;
    if (bx < across && 8 * by < height) {
        int8 sums = 0;
        for (int y = 8 * by; y < 8 * by + 8; y++) {
            const int8 now = convert_int8(vload8(bx, current + y * width));
            const int8 before = convert_int8(vload8(bx, previous + y * width));
            sums += max(now, before) - min(now, before);
        }
        const int4 four = sums.lo + sums.hi;
        motion[by * across + bx] = four.x + four.y + four.z + four.w;
    }
}
