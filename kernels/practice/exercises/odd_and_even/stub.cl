kernel void odd_and_even(global const uint *x, global uint *y, int rounds)
{
    const int i = get_global_id(0);
    uint v = x[i];
    if (i % 2 == 0)
        for (int k = 0; k < rounds; k++)
            v = (v ^ v >> 7) * 5;
    else
        for (int k = 0; k < rounds; k++)
            v = (v + 9) ^ v << 3;
    y[i] = v;
}
