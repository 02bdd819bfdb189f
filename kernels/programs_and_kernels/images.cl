// Enlarges a picture.
// The sampler decides what lies between the pixels and beyond the border.
kernel void zoom(read_only image2d_t picture, sampler_t sampler, global float4 *out)
{
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    float2 at = ((float2)(x, y) + 0.5f) / side * 2.0f - 0.5f;  // The picture spans 0 to 1.
    out[y * side + x] = read_imagef(picture, sampler, at);
}

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void peek_f(read_only image2d_t picture, global float4 *out)
{
    *out = read_imagef(picture, exact, (int2)(0, 0));
}

kernel void peek_ui(read_only image2d_t picture, global uint4 *out)
{
    *out = read_imageui(picture, exact, (int2)(0, 0));
}
