kernel void four_tallies(global const int *x, global int *y, int rows)
{
    const int i = get_global_id(0), n = get_global_size(0);
    int seen[4] = {0, 0, 0, 0};
    for (int row = 0; row < rows; row++)
        for (int kind = 0; kind < 4; kind++)
            seen[kind] += x[row * n + i] == kind;
    y[i] = max(max(seen[0], seen[1]), max(seen[2], seen[3]));
}
