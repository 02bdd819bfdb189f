__kernel void row_gains(__global const float *image, __global const float *gain,
                        __global float *out, int n)
{
    const int column = get_global_id(0), row = get_global_id(1), i = column + n * row;
    if (max(column, row) < n)
        out[i] = image[i] * gain[row];
}
