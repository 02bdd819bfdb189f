// expect: overrun
kernel void dense_layer(global const float *x, global const float *w, global float *y,
                        const int M, const int N, const int K)
{
    const int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += x[row * K + k] * w[col * K + k];
    y[row * N + col] = sum;
}
