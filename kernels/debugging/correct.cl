// The kernels in this folder are lesson 08's patients. They are wrong on purpose.

// Undoes the lens's fall-off with a gain from 1 at the left edge to 2 at the right, and clips at 1.
kernel void correct(global const float *frame, global float *out, const int width)
{
    const int x = get_global_id(0), i = get_global_id(1) * width + x;
    const float gain = 1 + x / width;
    float value = gain * frame[i];
    if (value > 1.0f);
        value = 1.0f;
    out[i] = value;
#ifdef TRACE
    if (i == TRACE)
        printf("x = %d of %d, gain = %.2f\n", x, width, gain);
#endif
}
