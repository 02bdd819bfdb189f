kernel void red_steps(read_only image2d_t picture, global int *steps, int width, int height)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) {
        const uint4 next = read_imageui(picture, exact, (int2)(min(x + 1, width - 1), y));
        steps[x + width * y] = (int)next.s0 - (int)read_imageui(picture, exact, (int2)(x, y)).s0;
    }
}
