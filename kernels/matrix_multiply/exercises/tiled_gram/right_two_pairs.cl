#ifndef TILE
#define TILE 8
#endif
float element(global const float *a, int row, int k, int M, int K)
{
    return row < M && k < K ? a[row * K + k] : 0.0f;
}

// Two pairs of tiles take turns, so one barrier a round is enough.
kernel void tiled_gram(global const float *a, global float *c, const int M, const int K)
{
    local float left[2][TILE][TILE], right[2][TILE][TILE + 1];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int round = 0; round * TILE < K; round++) {
        left[round % 2][y][x] = element(a, row, round * TILE + x, M, K);
        right[round % 2][y][x] = element(a, col - x + y, round * TILE + x, M, K);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[round % 2][y][k] * right[round % 2][x][k];
    }
    if (row < M && col < M)
        c[row * M + col] = sum;
}
