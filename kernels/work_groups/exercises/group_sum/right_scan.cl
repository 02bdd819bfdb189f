kernel void group_sum(global const float *x, global float *partial, local float *scratch,
                      const int n)
{
    const int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = i < n ? x[i] : 0.0f;
    for (int gap = 1; gap < get_local_size(0); gap <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const float left = me >= gap ? scratch[me - gap] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[me] += left;
    }
    if (me == get_local_size(0) - 1)
        partial[get_group_id(0)] = scratch[me];
}
