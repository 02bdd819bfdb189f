kernel void careful_sum(global const float *x, global float *total, const int rows, const int n)
{
    const int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int i = n - 1; i >= 0; i--)
        sum += x[row * n + i];
    total[row] = sum;
}
