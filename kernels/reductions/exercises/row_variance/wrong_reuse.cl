// expect: race
float sum_of_group(float mine, local float *scratch)
{
    const int me = get_local_id(0);
    scratch[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (me < width)
            scratch[me] += scratch[me + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float total = scratch[0];
    return total;
}

kernel void row_variance(global const float *x, global float *variance, local float *scratch,
                         const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    global const float *row = x + get_group_id(0) * n;

    float sum = 0.0f, squares = 0.0f;
    for (int i = me; i < n; i += size)
        sum += row[i];
    const float mean = sum_of_group(sum, scratch) / n;
    for (int i = me; i < n; i += size)
        squares += (row[i] - mean) * (row[i] - mean);
    const float result = sum_of_group(squares, scratch) / n;
    if (me == 0)
        variance[get_group_id(0)] = result;
}
