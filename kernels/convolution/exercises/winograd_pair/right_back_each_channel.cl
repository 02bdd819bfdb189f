kernel void winograd_pair(global const float *x, global const float *u, global float *y,
                          const int C, const int n)
{
    const int first = 2 * get_global_id(0);
    if (first >= n)
        return;
    const bool pair = first < n - 1;
    float even = 0.0f, odd = 0.0f;
    for (int c = C - 1; c >= 0; c--) {
        global const float *d = &x[c * (n + 2) + first], *g = &u[4 * c];
        const float m1 = (d[1] + d[2]) * g[1], m2 = (d[2] - d[1]) * g[2];
        even += (d[0] - d[2]) * g[0] + m1 + m2;
        if (pair)
            odd += m1 - m2 - (d[1] - d[3]) * g[3];
    }
    y[first] = even;
    if (pair)
        y[first + 1] = odd;
}
