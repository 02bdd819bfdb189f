// expect: wrong | nan
kernel void halves_anywhere(global const half *x, global const half *y, global half *product,
                            const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        ((global ushort *)product)[i] = ((global ushort *)x)[i] * ((global ushort *)y)[i];
}
