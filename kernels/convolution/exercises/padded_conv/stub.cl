kernel void padded_conv(global const float *x, global const float *w, global float *y,
                        const int H, const int W, const int stride)
{
    const int P = (H - 1) / stride + 1, Q = (W - 1) / stride + 1;
    const int q = get_global_id(0), p = get_global_id(1);
    // Your code here.
}
