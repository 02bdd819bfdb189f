constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};

int wrap(int i, int n) { return i < 0 ? n - 1 : i == n ? 0 : i; }

kernel void stream_periodic(global const float *old, global float *next, const int nx, const int ny)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= nx || y >= ny) return;
    for (int i = 0; i < 9; i++, old += nx * ny, next += nx * ny)
        next[y * nx + x] = old[wrap(y - CY[i], ny) * nx + wrap(x - CX[i], nx)];
}
