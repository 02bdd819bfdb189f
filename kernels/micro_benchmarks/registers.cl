#ifndef LIVE
#define LIVE 64
#endif

// Keeps LIVE floats in play at once. With the inner loops unrolled they can all have registers,
// until the registers run out and the compiler spills the rest to memory.
kernel void juggle(global const float *x, global float *y, const uint rounds)
{
    const size_t i = get_global_id(0);
    float8 v[LIVE / 8], sum = 0.0f;
#pragma unroll
    for (int k = 0; k < LIVE / 8; k++)
        v[k] = vload8(k, x + i);
    for (uint r = 0; r < rounds; r++) {
#pragma unroll
        for (int k = 0; k < LIVE / 8; k++)
            v[k] = 0.875f * v[k] + 0.125f;
    }
#pragma unroll
    for (int k = 0; k < LIVE / 8; k++)
        sum += v[k];
    y[i] = dot(sum.lo + sum.hi, (float4)1.0f);
}
