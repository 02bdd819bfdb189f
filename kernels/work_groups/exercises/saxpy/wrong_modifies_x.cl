// expect: modified_input
kernel void saxpy(const float a, global float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n) {
        x[i] *= a;
        y[i] += x[i];
    }
}
