kernel void register_block(global const float *a, global const float *b, global float *c,
                           const int M, const int N, const int K)
{
    const int col = 8 * get_global_id(0), row = 4 * get_global_id(1);
    if (row >= M || col >= N)
        return;
    float8 sum[4] = {(float8)0.0f, (float8)0.0f, (float8)0.0f, (float8)0.0f};
    for (int k = 0; k < K; k++) {
        #pragma unroll
        for (int i = 0; i < 4; i++)
            sum[i] += a[(row + i) * K + k] * vload8(0, b + k * N + col);
    }
    #pragma unroll
    for (int i = 0; i < 4; i++)
        vstore8(sum[i], col / 8, c + (row + i) * N);
}
