kernel void many_tallies(global const int *x, global int *y, int rows)
{
    const int i = get_global_id(0), n = get_global_size(0);
    int seen[16] = {0};
    for (int row = 0; row < rows; row++)
        for (int kind = 0; kind < 16; kind++)
            seen[kind] += x[row * n + i] == kind;
    int most = 0;
    for (int kind = 0; kind < 16; kind++)
        most = max(most, seen[kind]);
    y[i] = most;
}
