kernel void winograd_pair(global const float *x, global const float *u, global float *y,
                          const int C, const int n)
{
    const int first = 2 * get_global_id(0);
    if (first >= n)
        return;
    float4 m = 0.0f;
    for (int c = 0; c < C; c++, x += n + 2) {
        const float d0 = x[first], d1 = x[first + 1], d2 = x[first + 2];
        const float d3 = x[min(first + 3, n + 1)];
        m += (float4)(d0 - d2, d1 + d2, d2 - d1, d1 - d3) * vload4(c, u);
    }
    y[first] = m.x + m.y + m.z;
    if (first != n - 1)
        y[first + 1] = m.y - m.z - m.w;
}
