// expect: compile | rule
kernel void halves_anywhere(global const half *x, global const half *y, global half *product,
                            const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        product[i] = x[i] * y[i];
}
