kernel void row_hashes(global const uint *x, global uint *y, int width)
{
    const int row = get_global_id(0);
    uint v = 0;
    for (int k = 0; k < width; k++)
        v = (v ^ v >> 7) * 5 + x[row * width + k];
    y[row] = v;
}
