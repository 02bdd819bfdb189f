constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};

kernel void cell_moments(global const float *f, global float *density, global float *velocity,
                         const int cells)
{
    const int k = get_global_id(0);
    // Your code here.
}
