// expect: wrong
kernel void mend_coldest(global const float *kelvin, global float *lowest, local float *scratch,
                         const int n)
{
    const int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = i < n ? kelvin[i] : kelvin[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        if (me < gap)
            scratch[me] = fmin(scratch[me], scratch[me + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        lowest[get_group_id(0)] = scratch[0];
}
