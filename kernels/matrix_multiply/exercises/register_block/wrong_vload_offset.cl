// expect: overrun
kernel void register_block(global const float *a, global const float *b, global float *c,
                           const int M, const int N, const int K)
{
    const int col = 8 * get_global_id(0), row = 4 * get_global_id(1);
    if (row >= M || col >= N)
        return;
    float8 sum0 = 0.0f, sum1 = 0.0f, sum2 = 0.0f, sum3 = 0.0f;
    for (int k = 0; k < K; k++) {
        const float8 b8 = vload8(k * N + col, b);
        sum0 += a[(row + 0) * K + k] * b8;
        sum1 += a[(row + 1) * K + k] * b8;
        sum2 += a[(row + 2) * K + k] * b8;
        sum3 += a[(row + 3) * K + k] * b8;
    }
    vstore8(sum0, 0, c + (row + 0) * N + col);
    vstore8(sum1, 0, c + (row + 1) * N + col);
    vstore8(sum2, 0, c + (row + 2) * N + col);
    vstore8(sum3, 0, c + (row + 3) * N + col);
}
