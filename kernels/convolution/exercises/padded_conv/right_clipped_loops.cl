kernel void padded_conv(global const float *x, global const float *w, global float *y,
                        const int H, const int W, const int stride)
{
    const int P = (H - 1) / stride + 1, Q = (W - 1) / stride + 1;
    const int q = get_global_id(0), p = get_global_id(1);
    if (p < P && q < Q) {
        const int top = p * stride - 1, left = q * stride - 1;
        float total = 0;
        for (int row = max(top, 0); row < min(top + 3, H); row++)
            for (int col = max(left, 0); col < min(left + 3, W); col++)
                total += w[3 * (row - top) + col - left] * x[row * W + col];
        y[q + Q * p] = total;
    }
}
