// expect: rule "read_imageui"
kernel void red_steps(read_only image2d_t picture, global int *steps, int width, int height)
{
    const sampler_t sampler =
        CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    const int here = read_imagef(picture, sampler, (int2)(x, y)).x;
    const int next = read_imagef(picture, sampler, (int2)(x + 1, y)).x;
    steps[y * width + x] = next - here;
}
