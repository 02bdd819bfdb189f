kernel void relax_half(global half *stored, global const float *target, const float w,
                       const float omega, const int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        const float f = fma(vload_half(i, stored), 0x1p-15f, w);
        vstore_half(0x1p15f * ((1 - omega) * f + omega * target[i] - w), i, stored);
    }
}
