kernel void odd_and_even(global const uint *x, global uint *y, int rounds)
{
    const int twice = 2 * get_global_id(0), n = get_global_size(0);
    const int i = twice < n ? twice + 1 : twice - n;
    uint v = x[i];
    if (i % 2 == 0)
        for (int k = 0; k < rounds; k++)
            v = (v ^ v >> 7) * 5;
    else
        for (int k = 0; k < rounds; k++)
            v = (v + 9) ^ v << 3;
    y[i] = v;
}
