// expect: wrong
kernel void every_sixteenth(global const uint *x, global uint *y, int rounds)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int start = get_group_id(0) * size;
    if (me % 16 != 0)
        y[start + me] = (x[start + me] ^ x[start + me] >> 7) * 5;
    if (16 * me < size) {
        uint v = x[start + me];
        for (int k = 0; k < rounds; k++)
            v = (v ^ v >> 7) * 5;
        y[start + 16 * me] = v;
    }
}
