kernel void halves_anywhere(global const half *x, global const half *y, global half *product,
                            const int n)
{
    const int i = get_global_id(0);
    if (2 * i + 1 < n)
        vstore_half2(vload_half2(i, x) * vload_half2(i, y), i, product);
    else if (2 * i < n)
        vstore_half(vload_half(2 * i, x) * vload_half(2 * i, y), 2 * i, product);
}
