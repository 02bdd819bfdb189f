// The kernels of lesson 15.
#ifndef FP64
#define FP64 0
#endif
#ifndef CHAINS
#define CHAINS 4
#endif
#define UNROLLED _Pragma("unroll")
#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double8 real8;
#else
typedef float8 real8;
#endif

// Arithmetic and nothing else: CHAINS independent chains of multiply-adds on each vector.
kernel void multiply_add(global real8 *x, const int rounds)
{
    const size_t i = get_global_id(0);
    const real8 step = x[i], shrink = 1.0f - step / 1024.0f;
    real8 chain[CHAINS], total = 0.0f;
    UNROLLED for (int c = 0; c < CHAINS; c++)
        chain[c] = (float)c;
    for (int k = 0; k < rounds; k++)
        UNROLLED for (int c = 0; c < CHAINS; c++)
            chain[c] = chain[c] * shrink + step;
    UNROLLED for (int c = 0; c < CHAINS; c++)
        total += chain[c];
    x[i + get_global_size(0)] = total;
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
