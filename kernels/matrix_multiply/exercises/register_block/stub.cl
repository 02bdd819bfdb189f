kernel void register_block(global const float *a, global const float *b, global float *c,
                           const int M, const int N, const int K)
{
    const int col = 8 * get_global_id(0), row = 4 * get_global_id(1);
    if (row >= M || col >= N)
        return;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 8; j++) {
            float sum = 0.0f;
            for (int k = 0; k < K; k++)
                sum += a[(row + i) * K + k] * b[k * N + col + j];
            c[(row + i) * N + col + j] = sum;
        }
}
