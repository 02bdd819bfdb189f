// Brightens RGBA pixels: one float4, so sixteen bytes, a work-item.
kernel void gain(global float4 *pixels, float factor)
{
    pixels[get_global_id(0)] *= factor;
}
