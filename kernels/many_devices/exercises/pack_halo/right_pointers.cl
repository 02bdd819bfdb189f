constant int CZ[19] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

kernel void pack_halo(global const float *f, global float *message, const int plane_cells,
                      const int planes, const int side)
{
    const size_t k = get_global_id(0);
    if (k >= plane_cells) return;
    f += (side + 1) / 2 * (planes - 1) * plane_cells + k;
    for (int i = 0; i < 19; i++) {
        if (CZ[i] * side <= 0) continue;
        message[k] = f[i * planes * plane_cells];
        message += plane_cells;
    }
}
