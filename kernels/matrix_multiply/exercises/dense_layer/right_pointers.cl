kernel void dense_layer(global const float *x, global const float *w, global float *y,
                        const int M, const int N, const int K)
{
    const size_t col = get_global_id(0), row = get_global_id(1);
    if (row < M && col < N) {
        global const float *input = x + row * K, *weight = w + col * K;
        float total = 0;
        for (int k = K; k-- > 0;)
            total = fma(input[k], weight[k], total);
        y[col + N * row] = total;
    }
}
