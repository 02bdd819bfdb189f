// expect: overrun | wrong
constant int CZ[19] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

kernel void pack_halo(global const float *f, global float *message, const int plane_cells,
                      const int planes, const int side)
{
    const int k = get_global_id(0);
    if (k >= plane_cells) return;
    const int z = side > 0 ? planes : 0;
    int packed = 0;
    for (int i = 0; i < 19; i++)
        if (CZ[i] == side)
            message[packed++ * plane_cells + k] = f[(i * planes + z) * plane_cells + k];
}
