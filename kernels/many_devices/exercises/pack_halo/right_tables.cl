constant int UP[5] = {5, 11, 14, 15, 18}, DOWN[5] = {6, 12, 13, 16, 17};

kernel void pack_halo(global const float *f, global float *message, const int plane_cells,
                      const int planes, const int side)
{
    const int k = get_global_id(0);
    for (int m = 0; m < 5 && k < plane_cells; m++) {
        const int plane = side == 1 ? (UP[m] + 1) * planes - 1 : DOWN[m] * planes;
        message[m * plane_cells + k] = f[plane * plane_cells + k];
    }
}
