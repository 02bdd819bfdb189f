kernel void group_sum(global const float *x, global float *partial, local float *scratch,
                      const int n)
{
    const int i = get_global_id(0), me = get_local_id(0);
    volatile local int *bits = (volatile local int *)scratch;
    if (me == 0)
        scratch[0] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) {
        int seen;
        do
            seen = *bits;
        while (atomic_cmpxchg(bits, seen, as_int(as_float(seen) + x[i])) != seen);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        partial[get_group_id(0)] = scratch[0];
}
