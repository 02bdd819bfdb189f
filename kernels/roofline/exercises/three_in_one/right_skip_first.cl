kernel void three_in_one(global const float *x, global const float *skip, global float *y,
                         float a, float b, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] = max(skip[i], b + x[i] * a + skip[i]);
}
