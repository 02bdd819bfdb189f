// expect: overrun
kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        mirrored[y * get_global_size(0) + x] = image[y * get_global_size(0) + (width - 1 - x)];
}
