kernel void odd_and_even(global const uint *x, global uint *y, int rounds)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int i = get_group_id(0) * size + 2 * me % size + 2 * me / size;
    uint v = x[i];
    if (i % 2 == 0)
        for (int k = 0; k < rounds; k++)
            v = (v ^ v >> 7) * 5;
    else
        for (int k = 0; k < rounds; k++)
            v = (v + 9) ^ v << 3;
    y[i] = v;
}
