kernel void relax_half(global half *stored, global const float *target, const float w,
                       const float omega, const int n)
{
    const int i = get_global_id(0);
    if (i < n)
        vstore_half_rte(mix(vload_half(0, stored + i), ldexp(target[i] - w, 15), omega), 0, stored + i);
}
