// expect: overrun | race
kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (y * width + x < width * height)
        mirrored[y * width + x] = image[y * width + (width - 1 - x)];
}
