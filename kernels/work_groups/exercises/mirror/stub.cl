kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    // Fill in the pixel at column x of row y.
}
