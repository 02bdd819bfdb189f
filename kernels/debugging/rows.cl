// lint: expect barrier

// The mean of each row, by one work-group a row.
kernel void row_mean(global const float *frame, global float *mean, local float *part, int width)
{
    const int me = get_local_id(0), size = get_local_size(0), row = get_group_id(0);
    part[me] = 0.0f;
    for (int x = me; x <= width; x += size)
        part[me] += frame[row * width + x];
    for (int gap = size / 2; gap > me; gap /= 2) {
        part[me] += part[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        mean[row] = part[0] / width;
}

// How many times a row's exposure must double for its mean to reach one half.
kernel void stops(global const float *mean, global int *count)
{
    const int row = get_global_id(0);
    count[row] = 0;
    for (float level = mean[row]; level < 0.5f; level *= 2.0f)
        count[row]++;
}
