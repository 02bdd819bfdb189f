#ifndef VECTOR
#define VECTOR float4
#endif

// x = a*x + b, `rounds` times over: 2 * rounds FLOPs for each float, and always 8 bytes.
// A work-item keeps four vectors going, so that no multiply-add waits for the one before it.
kernel void iterate(global VECTOR *x, const float a, const float b, const int rounds,
                    const uint vectors)
{
    const size_t i = get_group_id(0) * get_local_size(0) * 4 + get_local_id(0);
    const size_t step = get_local_size(0);
    if (i + 3 * step >= vectors)
        return;
    VECTOR p = x[i], q = x[i + step], r = x[i + 2 * step], s = x[i + 3 * step];
    for (int k = 0; k < rounds; k++) {
        p = a * p + b;
        q = a * q + b;
        r = a * r + b;
        s = a * s + b;
    }
    x[i] = p, x[i + step] = q, x[i + 2 * step] = r, x[i + 3 * step] = s;
}
