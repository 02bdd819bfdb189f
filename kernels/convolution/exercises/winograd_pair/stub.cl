kernel void winograd_pair(global const float *x, global const float *u, global float *y,
                          const int C, const int n)
{
    const int first = 2 * get_global_id(0);
    if (first >= n)
        return;
    float m0 = 0.0f, m1 = 0.0f, m2 = 0.0f, m3 = 0.0f;
    for (int c = 0; c < C; c++) {
        global const float *d = x + c * (n + 2) + first;
        // Four products.
    }
    // Two outputs.
}
