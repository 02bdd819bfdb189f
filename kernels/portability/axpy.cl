#ifndef T
#define T float
#endif

kernel void axpy(const float a, global const T *x, global T *y)
{
    const size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
