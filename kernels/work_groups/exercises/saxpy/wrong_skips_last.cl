// expect: unwritten "last element"
kernel void saxpy(const float a, global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n - 1)
        y[i] = a * x[i] + y[i];
}
