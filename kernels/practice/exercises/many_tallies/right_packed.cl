kernel void many_tallies(global const int *x, global int *y, int rows)
{
    const int i = get_global_id(0), n = get_global_size(0);
    ulong2 seen = 0;
    for (int row = 0; row < rows; row++) {
        const int kind = x[row * n + i];
        const ulong one = 1ul << 8 * (kind % 8);
        seen += kind < 8 ? (ulong2)(one, 0) : (ulong2)(0, one);
    }
    const uchar8 eight = max(as_uchar8(seen.x), as_uchar8(seen.y));
    const uchar4 four = max(eight.lo, eight.hi);
    y[i] = max(max(four.x, four.y), max(four.z, four.w));
}
