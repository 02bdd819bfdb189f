// expect: signature "declares `int a`"
kernel void saxpy(const int a, global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
