// expect: wrong
kernel void odd_and_even(global const uint *x, global uint *y, int rounds)
{
    const int id = get_global_id(0), middle = get_global_size(0) / 2;
    const int i = id < middle ? 2 * id : 2 * (id - middle) + 1;
    uint v = x[i];
    if (id % 2 == 0)
        for (int k = 0; k < rounds; k++)
            v = (v ^ v >> 7) * 5;
    else
        for (int k = 0; k < rounds; k++)
            v = (v + 9) ^ v << 3;
    y[i] = v;
}
