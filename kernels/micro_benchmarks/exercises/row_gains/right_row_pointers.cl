kernel void row_gains(global const float *image, global const float *gain, global float *out,
                      const int n)
{
    const size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    (out + y * n)[x] = (image + y * n)[x] * gain[y];
}
