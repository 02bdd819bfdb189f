kernel void exchange(global float *f, const int n)
{
    const int x = get_global_id(0);
    if (x >= n)
        return;
    const int2 slot = (int2)((x + n - 1) % n, n + (x + 1) % n);
    const float2 arrived = (float2)(f[slot.x], f[slot.y]);
    const float2 leaving = 0.7f * arrived.yx + 0.3f * arrived;
    f[slot.x] = leaving.x;
    f[slot.y] = leaving.y;
}
