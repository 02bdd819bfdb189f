// expect: wrong
kernel void two_images(global const float *a, global const float *b, global float *y, int n)
{
    const int column = get_global_id(0), row = get_global_id(1);
    y[column * n + row] = a[row * n + column] - b[row * n + column];
}
