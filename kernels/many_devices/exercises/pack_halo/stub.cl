constant int CZ[19] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

kernel void pack_halo(global const float *f, global float *message, const int plane_cells,
                      const int planes, const int side)
{
    const int k = get_global_id(0);
    // Your code here.
}
