kernel void three_in_one(global const float *x, global const float *skip, global float *y,
                         const float a, const float b, const int n)
{
    const int i = get_global_id(0);
    // Read x[i] and skip[i] once, and write y[i] once.
}
