// expect: wrong "repeats the edge"
kernel void padded_conv(global const float *x, global const float *w, global float *y,
                        const int H, const int W, const int stride)
{
    const int P = (H - 1) / stride + 1, Q = (W - 1) / stride + 1;
    const int q = get_global_id(0), p = get_global_id(1);
    if (p >= P || q >= Q)
        return;
    float sum = 0.0f;
    for (int r = 0; r < 3; r++)
        for (int s = 0; s < 3; s++) {
            const int row = p * stride + r - 1, col = q * stride + s - 1;
            sum += x[clamp(row, 0, H - 1) * W + clamp(col, 0, W - 1)] * w[3 * r + s];
        }
    y[p * Q + q] = sum;
}
