// expect: overrun
kernel void four_at_once(global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (4 * i < n) {
        const float4 v = vload4(i, x);
        vstore4(v * v + 1.0f, i, y);
    }
}
