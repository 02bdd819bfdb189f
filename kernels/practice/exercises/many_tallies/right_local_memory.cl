kernel void many_tallies(global const int *x, global int *y, int rows)
{
    local int all[16 * 256];
    local int *seen = all + get_local_id(0);
    for (int kind = 0; kind < 16; kind++)
        seen[256 * kind] = 0;
    int most = 0;
    for (int row = 0; row < rows; row++)
        most = max(most, ++seen[256 * x[row * get_global_size(0) + get_global_id(0)]]);
    y[get_global_id(0)] = most;
}
