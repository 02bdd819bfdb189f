kernel void every_sixteenth(global const uint *x, global uint *y, int rounds)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int long_ones = size / 16;
    const int i = get_group_id(0) * size + me % long_ones * 16 + me / long_ones;
    uint v = x[i];
    for (int k = 0; k < (i % 16 == 0 ? rounds : 1); k++)
        v = (v ^ v >> 7) * 5;
    y[i] = v;
}
