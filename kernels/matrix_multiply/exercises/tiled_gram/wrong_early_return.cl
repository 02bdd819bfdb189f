// expect: divergence
#ifndef TILE
#define TILE 8
#endif
kernel void tiled_gram(global const float *a, global float *c, const int M, const int K)
{
    local float left[TILE][TILE], right[TILE][TILE + 1];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1), other = col - x + y;
    if (row >= M || col >= M)
        return;
    float sum = 0.0f;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        left[y][x] = row < M && k0 + x < K ? a[row * K + k0 + x] : 0.0f;
        right[y][x] = other < M && k0 + x < K ? a[other * K + k0 + x] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[x][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && col < M)
        c[row * M + col] = sum;
}
