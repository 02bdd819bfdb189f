// expect: wrong "old value of y is lost"
kernel void saxpy(const float a, global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i];
}
