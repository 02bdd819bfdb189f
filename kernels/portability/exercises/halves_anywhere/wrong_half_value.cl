// expect: compile | rule
kernel void halves_anywhere(global const half *x, global const half *y, global half *product,
                            const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        vstore_half(vload_half(i, x) * y[i], i, product);
}
