kernel void to_records(global const int *x, global int *y)
{
    const int i = get_global_id(0), n = get_global_size(0);
    for (int field = 0; field < 16; field++)
        y[16 * i + field] = x[field * n + i];
}
