// One work-item lights one pixel: it adds up what reaches it from every lamp.
kernel void light(global const float2 *lamps, const int count,
                  global float *image, const int side)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);

    float sum = 0.0f;
    for (int k = 0; k < count; k++) {
        const float dx = (float)column / side - lamps[k].x;
        const float dy = (float)row / side - lamps[k].y;
        sum += 1.0f / (dx * dx + dy * dy + 0.001f);
    }
    image[row * side + column] = sum;
}
