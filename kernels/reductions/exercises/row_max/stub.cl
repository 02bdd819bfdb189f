kernel void row_max(global const float *x, global float *top, local float *scratch, const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    global const float *row = x + get_group_id(0) * n;

    float mine = 0.0f; // Make this the largest of this work-item's share of the row.

    scratch[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = size / 2; width > 0; width /= 2) {
        if (me < width)
            scratch[me] = fmax(scratch[me], scratch[me + width]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        top[get_group_id(0)] = scratch[0];
}
