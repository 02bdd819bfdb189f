kernel void row_max(global const float *x, global float *top, local float *scratch, const int n)
{
    const int me = get_local_id(0), size = get_local_size(0), row = get_group_id(0);
    scratch[me] = x[row * n];
    for (int i = me; i < n; i += size)
        if (x[row * n + i] > scratch[me])
            scratch[me] = x[row * n + i];
    for (int width = size >> 1; width; width >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < width)
            scratch[me] = max(scratch[me], scratch[me + width]);
    }
    if (!me)
        top[row] = *scratch;
}
