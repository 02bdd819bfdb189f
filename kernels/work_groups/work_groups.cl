kernel void brighten(global const float *photo, global float *out, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        out[i] = 0.2f + 0.8f * photo[i];
}

// How much each pixel differs from the one to its left and the one above.
kernel void edges(global const float *photo, global float *out,
                  const int width, const int height)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) {
        const int i = y * width + x;
        out[i] = fabs(photo[i] - photo[i - (x > 0)])
               + fabs(photo[i] - photo[i - (y > 0) * width]);
    }
}

// Every pixel becomes the mean of its work-group's tile.
// The groups must fit the photo exactly.
kernel void mosaic(global const float *photo, global float *out, local float *tile)
{
    const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const int me = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const int count = get_local_size(0) * get_local_size(1);

    tile[me] = photo[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0.0f;
    for (int k = 0; k < count; k++)
        sum += tile[k];
    out[i] = sum / count;
}
