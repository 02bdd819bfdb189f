kernel void relax_half(global half *stored, global const float *target, const float w,
                       const float omega, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    // Load, relax, store.
}
