kernel void dense_layer(global const float *x, global const float *w, global float *y,
                        const int M, const int N, const int K)
{
    const int col = get_global_id(0), row = get_global_id(1);
    if (col >= N || row >= M)
        return;
    global float *out = y + row * N + col;
    *out = 0.0f;
    for (int k = 0; k < K / 4; k++)
        *out += dot(vload4(k, x + row * K), vload4(k, w + col * K));
    for (int k = K - K % 4; k < K; k++)
        *out += x[row * K + k] * w[col * K + k];
}
