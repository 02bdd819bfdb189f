kernel void row_variance(global const float *x, global float *variance, local float *scratch,
                         const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    x += get_group_id(0) * n;
    float means[2];
    for (int squared = 0; squared < 2; squared++) {
        scratch[me] = 0;
        for (int i = me; i < n; i += size)
            scratch[me] += (x[i] - x[0]) * (squared ? x[i] - x[0] : 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        means[squared] = 0;
        for (int other = 0; other < size; other++)
            means[squared] += scratch[other] / n;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        variance[get_group_id(0)] = means[1] - means[0] * means[0];
}
