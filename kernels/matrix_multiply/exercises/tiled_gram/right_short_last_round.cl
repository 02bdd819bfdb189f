#ifndef TILE
#define TILE 8
#endif
__kernel void tiled_gram(__global const float *a, __global float *c, const int M, const int K)
{
    __local float left[TILE * TILE], right[TILE * TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1), other = get_group_id(0) * TILE + y;
    float sum = 0.0f;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        const int from = min(k0 + x, K - 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        left[y * TILE + x] = a[min(row, M - 1) * K + from];
        right[x * TILE + y] = a[min(other, M - 1) * K + from];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < min(TILE, K - k0); k++)
            sum += left[y * TILE + k] * right[k * TILE + x];
    }
    if (max(row, col) < M)
        c[row * M + col] = sum;
}
