kernel void register_block(global const float *a, global const float *b, global float *c,
                           const int M, const int N, const int K)
{
    const int col = 8 * get_global_id(0), row = 4 * get_global_id(1);
    if (row >= M || col >= N)
        return;
    global const float8 *from = (global const float8 *)(b + col);
    global float8 *to = (global float8 *)(c + row * N + col);
    const int across = N / 8;
    float8 p = 0.0f, q = 0.0f, r = 0.0f, s = 0.0f;
    a += row * K;
    for (int k = 0; k < K; k++) {
        const float8 strip = from[k * across];
        p += strip * a[k];
        q += strip * a[K + k];
        r += strip * a[2 * K + k];
        s += strip * a[3 * K + k];
    }
    to[0] = p;
    to[across] = q;
    to[2 * across] = r;
    to[3 * across] = s;
}
