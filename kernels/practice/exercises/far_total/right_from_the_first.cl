kernel void far_total(global const int *x, global int *y, int rows)
{
    const int i = get_global_id(0), n = get_global_size(0);
    int total = x[i];
    for (int row = 1; row < rows; row++)
        total += x[row * n + i];
    y[i] = total;
}
