#define AXPY(u, v) fma(a, u, v)

kernel void saxpy(const float a, global const float *x, global float *y, const uint n)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] = AXPY(x[i], y[i]);
}
