kernel void every_sixteenth(global const uint *x, global uint *y, int rounds)
{
    const int i = get_global_id(0);
    uint v = x[i];
    for (int k = 0; k < (i % 16 == 0 ? rounds : 1); k++)
        v = (v ^ v >> 7) * 5;
    y[i] = v;
}
