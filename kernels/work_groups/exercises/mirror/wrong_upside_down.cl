// expect: wrong "upside down"
kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        mirrored[y * width + x] = image[(height - 1 - y) * width + x];
}
