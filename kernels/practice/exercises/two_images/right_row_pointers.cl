kernel void two_images(global const float *a, global const float *b, global float *y, int n)
{
    const size_t start = get_global_id(1) * n;
    global const float *left = a + start, *right = b + start;
    (y + start)[get_global_id(0)] = left[get_global_id(0)] - right[get_global_id(0)];
}
