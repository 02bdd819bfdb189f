constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
constant int OPPOSITE[9] = {0, 2, 1, 4, 3, 6, 5, 8, 7};

kernel void bounce_back(global const float *old, global const uchar *solid, global float *next,
                        const int nx, const int ny)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= nx || y >= ny) return;
    const int cells = nx * ny, here = y * nx + x;
    for (int i = 0; i < 9; i++) {
        const int to = (y + CY[i] + ny) % ny * nx + (x + CX[i] + nx) % nx;
        if (solid[here] != 0)
            next[i * cells + here] = 0;
        else if (solid[to] != 0)
            next[OPPOSITE[i] * cells + here] = old[i * cells + here];
        else
            next[i * cells + to] = old[i * cells + here];
    }
}
