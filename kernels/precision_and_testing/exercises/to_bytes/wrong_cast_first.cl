// expect: wrong
kernel void to_bytes(global const float *x, global char *q, const float scale, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        q[i] = clamp((int)rint(x[i] * scale), -128, 127);
}
