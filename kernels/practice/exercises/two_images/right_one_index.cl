kernel void two_images(global const float *a, global const float *b, global float *y, int n)
{
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    y[i] = a[i] - b[i];
}
