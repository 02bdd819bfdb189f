kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int column = get_global_id(0), row = get_global_id(1);
    if (column >= width || row >= height)
        return;
    mirrored[(row + 1) * width - column - 1] = image[row * width + column];
}
