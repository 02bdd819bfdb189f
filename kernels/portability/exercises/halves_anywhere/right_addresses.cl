kernel void halves_anywhere(global const half *x, global const half *y, global half *product,
                            const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    const float left = vload_half(0, &x[i]), right = vload_half(0, y + i);
    vstore_half_rte(left * right, 0, &product[i]);
}
