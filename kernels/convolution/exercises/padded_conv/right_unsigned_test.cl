kernel void padded_conv(global const float *x, global const float *w, global float *y,
                        const int H, const int W, const int stride)
{
    const int P = (H - 1) / stride + 1, Q = (W - 1) / stride + 1;
    const int q = get_global_id(0), p = get_global_id(1);
    if (q >= Q || p >= P)
        return;
    float sum = 0.0f;
    for (int tap = 0; tap < 9; tap++) {
        const uint row = p * stride + tap / 3 - 1, col = q * stride + tap % 3 - 1;
        sum = fma(row < H && col < W ? x[row * W + col] : 0.0f, w[tap], sum);
    }
    y[p * Q + q] = sum;
}
