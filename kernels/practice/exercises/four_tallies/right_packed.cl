kernel void four_tallies(global const int *x, global int *y, int rows)
{
    const int i = get_global_id(0), n = get_global_size(0);
    uint seen = 0;
    for (int row = 0; row < rows; row++)
        seen += 1u << 8 * x[row * n + i];
    y[i] = max(max(seen & 255, seen >> 8 & 255), max(seen >> 16 & 255, seen >> 24));
}
