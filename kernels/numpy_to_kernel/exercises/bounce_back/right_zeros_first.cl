constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
constant int OPPOSITE[9] = {0, 2, 1, 4, 3, 6, 5, 8, 7};

kernel void bounce_back(global const float *old, global const uchar *solid, global float *next,
                        const int nx, const int ny)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= nx || y >= ny) return;
    const int cells = nx * ny, here = y * nx + x;
    for (int i = 0; i < 9; i++) next[i * cells + here] = 0;
    if (solid[here] > 0) return;
    for (int i = 0; i < 9; i++) {
        const int from = (y - CY[i] + ny) % ny * nx + (x - CX[i] + nx) % nx;
        const float arriving = old[i * cells + from], returning = old[OPPOSITE[i] * cells + here];
        next[i * cells + here] = select(arriving, returning, (int)solid[from]);
    }
}
