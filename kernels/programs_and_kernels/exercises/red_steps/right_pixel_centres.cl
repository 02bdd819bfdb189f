constant sampler_t edge =
    CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_NORMALIZED_COORDS_FALSE;

int red(read_only image2d_t picture, float x, float y)
{
    return read_imageui(picture, edge, (float2)(x, y)).x;
}

kernel void red_steps(read_only image2d_t picture, global int *steps, int width, int height)
{
    const size_t x = get_global_id(0), y = get_global_id(1);
    if (x < get_image_width(picture) && y < get_image_height(picture))
        steps[y * width + x] = red(picture, x + 1.5f, y + 0.5f) - red(picture, x + 0.5f, y + 0.5f);
}
