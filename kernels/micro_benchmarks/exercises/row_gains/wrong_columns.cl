// expect: wrong "to columns"
kernel void row_gains(global const float *image, global const float *gain, global float *out,
                      const int n)
{
    const int column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n)
        out[row * n + column] = gain[column] * image[row * n + column];
}
