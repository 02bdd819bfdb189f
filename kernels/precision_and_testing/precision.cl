// The kernels of lesson 15.
#ifndef FP64
#define FP64 0
#endif
#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double8 real8;
#else
typedef float8 real8;
#endif

// Arithmetic and nothing else: four independent chains of multiply-adds on each vector.
kernel void multiply_add(global real8 *x, const int rounds)
{
    const size_t i = get_global_id(0);
    const real8 step = x[i], shrink = 1.0f - step / 1024.0f;
    real8 a = 0.0f, b = 1.0f, c = 2.0f, d = 3.0f;
    for (int k = 0; k < rounds; k++) {
        a = a * shrink + step;
        b = b * shrink + step;
        c = c * shrink + step;
        d = d * shrink + step;
    }
    x[i + get_global_size(0)] = a + b + c + d;
}

// Each function twice: as the standard bounds it, and as the hardware offers it.
kernel void functions(global const float *x, global float *y)
{
    const size_t i = get_global_id(0), n = get_global_size(0);
    y[i] = exp(x[i]);
    y[i + n] = native_exp(x[i]);
    y[i + 2 * n] = sin(x[i]);
    y[i + 3 * n] = native_sin(x[i]);
}

// OpenCL C 1.2 has no atomic add for floats. Read the total, add, and swap the sum in unless
// somebody else got there first; if they did, try again from their total.
kernel void atomic_sum(global const float *x, volatile global uint *total, const int each)
{
    float mine = 0.0f;
    for (int k = 0; k < each; k++)
        mine += x[get_global_id(0) * each + k];
    uint expected, found = 0;
    do {
        expected = found;
        found = atomic_cmpxchg(total, expected, as_uint(as_float(expected) + mine));
    } while (found != expected);
}
