kernel void group_sum(global const float *x, global float *partial, local float *scratch,
                      const int n)
{
    if (get_local_id(0) != 0)
        return;
    const int first = get_global_id(0);
    float sum = 0.0f;
    for (int k = min(first + (int)get_local_size(0), n) - 1; k >= first; k--)
        sum += x[k];
    partial[get_group_id(0)] = sum;
}
