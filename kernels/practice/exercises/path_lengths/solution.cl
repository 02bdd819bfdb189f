kernel void path_lengths(global const float *x, global float *y)
{
    const int i = get_global_id(0), n = get_global_size(0);
    const float east = x[i], north = x[n + i];
    y[i] = sqrt(east * east + north * north);
}
