kernel void to_bytes(global const float *x, global char *q, const float scale, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        q[i] = max(-128, min(127, convert_int_sat(rint(x[i] * scale))));
}
