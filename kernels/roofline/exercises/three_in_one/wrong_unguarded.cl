// expect: overrun
kernel void three_in_one(global const float *x, global const float *skip, global float *y,
                         const float a, const float b, const int n)
{
    const int i = get_global_id(0);
    y[i] = fmax(a * x[i] + b, 0.0f) + skip[i];
}
