kernel void path_lengths(global const float *x, global float *y)
{
    const int i = get_global_id(0);
    y[i] = length((float2)(x[i], x[get_global_size(0) + i]));
}
