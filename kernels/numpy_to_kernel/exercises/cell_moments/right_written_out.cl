kernel void cell_moments(global const float *f, global float *density, global float *velocity,
                         const int cells)
{
    for (int k = get_global_id(0); k < cells; k += get_global_size(0)) {
        float p[9];
        for (int i = 0; i < 9; i++) p[i] = f[k + cells * i];
        density[k] = p[0] + p[1] + p[2] + p[3] + p[4] + p[5] + p[6] + p[7] + p[8];
        const float volume = 1.0f / density[k];
        velocity[2 * k] = volume * ((p[1] + p[5] + p[7]) - (p[2] + p[6] + p[8]));
        velocity[2 * k + 1] = volume * ((p[3] + p[5] + p[8]) - (p[4] + p[6] + p[7]));
    }
}
