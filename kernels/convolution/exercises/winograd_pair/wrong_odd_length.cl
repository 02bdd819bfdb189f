// expect: overrun
kernel void winograd_pair(global const float *x, global const float *u, global float *y,
                          const int C, const int n)
{
    const int first = 2 * get_global_id(0);
    if (first >= n)
        return;
    float m0 = 0.0f, m1 = 0.0f, m2 = 0.0f, m3 = 0.0f;
    for (int c = 0; c < C; c++) {
        global const float *d = x + c * (n + 2) + first;
        const float d3 = d[3];
        m0 += (d[0] - d[2]) * u[4 * c];
        m1 += (d[1] + d[2]) * u[4 * c + 1];
        m2 += (d[2] - d[1]) * u[4 * c + 2];
        m3 += (d[1] - d3) * u[4 * c + 3];
    }
    y[first] = m0 + m1 + m2;
    if (first + 1 < n)
        y[first + 1] = m1 - m2 - m3;
}
