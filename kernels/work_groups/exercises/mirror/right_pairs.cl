kernel void mirror(global const float *image, global float *mirrored,
                   const int width, const int height)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < (int2)((width + 1) / 2, height))) {
        const int left = at.y * width + at.x, right = left + width - 1 - 2 * at.x;
        mirrored[left] = image[right];
        mirrored[right] = image[left];
    }
}
