// One sum for each work-group, whose size is a power of two. The host picks the route.
#ifndef USE_SUB_GROUPS
#define USE_SUB_GROUPS 0
#endif
#ifndef USE_PTX
#define USE_PTX 0
#endif

#if USE_SUB_GROUPS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Adds up v over a team of work-items, and leaves one value for each team in scratch.
uint sum_teams(float v, local float *scratch)
{
#if USE_PTX
    // NVIDIA only. The 32 work-items of a warp swap registers, five times.
    for (int apart = 16; apart > 0; apart /= 2) {
        float other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=f"(other) : "f"(v), "r"(apart));
        v += other;
    }
    if (get_local_id(0) % 32 == 0)
        scratch[get_local_id(0) / 32] = v;
    return get_local_size(0) / 32;
#elif USE_SUB_GROUPS
    v = sub_group_reduce_add(v);
    if (get_sub_group_local_id() == 0)
        scratch[get_sub_group_id()] = v;
    return get_num_sub_groups();
#else
    // The portable twin: teams of one.
    scratch[get_local_id(0)] = v;
    return get_local_size(0);
#endif
}

kernel void group_total(global const float *x, global float *total, local float *scratch)
{
    const uint me = get_local_id(0);
    uint left = sum_teams(x[get_global_id(0)], scratch);
    while (left > 1) {
        const uint kept = (left + 1) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me + kept < left)
            scratch[me] += scratch[me + kept];
        left = kept;
    }
    if (me == 0)
        total[get_group_id(0)] = scratch[0];
}
