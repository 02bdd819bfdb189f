kernel void path_lengths(global const float *x, global float *y)
{
    const int i = get_global_id(0), n = get_global_size(0);
    const float east = x[i], north = x[n + i];
    y[i] = pow(pow(east, 2.0f) + pow(north, 2.0f), 0.5f);
}
