kernel void row_variance(global const float *x, global float *variance, local float *scratch,
                         const int n)
{
    if (get_local_id(0) > 0)
        return;
    global const float *row = x + get_group_id(0) * n;
    float mean = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        const float value = row[i] - row[0], step = value - mean;
        mean += step / (i + 1);
        squares += step * (value - mean);
    }
    variance[get_group_id(0)] = squares / n;
}
