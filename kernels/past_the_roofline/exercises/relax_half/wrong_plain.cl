// expect: wrong "shift and scale"
kernel void relax_half(global half *stored, global const float *target, const float w,
                       const float omega, const int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float f = vload_half(i, stored) / 32768.0f + w;
    f += omega * (target[i] - f);
    vstore_half(f, i, stored);
}
