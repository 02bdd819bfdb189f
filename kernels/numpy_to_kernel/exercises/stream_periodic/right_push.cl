constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};

kernel void stream_periodic(global const float *old, global float *next, const int nx, const int ny)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < nx && y < ny)
        for (int i = 0; i < 9; i++)
            next[(i * ny + (y + CY[i] + ny) % ny) * nx + (x + CX[i] + nx) % nx] =
                old[(i * ny + y) * nx + x];
}
