kernel void mend_coldest(global const float *kelvin, global float *lowest, local float *scratch,
                         const int n)
{
    const int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = i < n ? kelvin[i] : FLT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == get_local_size(0) - 1) {
        float coldest = FLT_MAX;
        for (int k = 0; k <= me; k++)
            coldest = scratch[k] < coldest ? scratch[k] : coldest;
        lowest[get_group_id(0)] = coldest;
    }
}
