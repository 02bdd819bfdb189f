kernel void to_log(global const float *frame, global float *out, const float dark)
{
    const int i = get_global_id(0);
    out[i] = log(frame[i] - dark);
}

// Subtracts each line's mean: lines start `apart` elements apart, and go `count` steps of `step`.
kernel void centre(global const float *in, global float *out, int apart, int step, int count)
{
    const int first = get_global_id(0) * apart;
    float sum = 0.0f;
    for (int k = 0; k < count; k++)
        sum += in[first + k * step];
    for (int k = 0; k < count; k++)
        out[first + k * step] = in[first + k * step] - sum / count;
}
