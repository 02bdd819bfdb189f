kernel void mend_coldest(global const float *kelvin, global float *lowest, local float *scratch,
                         const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    scratch[me] = kelvin[min((int)get_global_id(0), n - 1)];
    for (int gap = 1; gap < size; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * gap) == 0)
            scratch[me] = min(scratch[me], scratch[me + gap]);
    }
    if (me == 0)
        lowest[get_group_id(0)] = scratch[0];
}
