// expect: wrong "not at"
constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};

kernel void cell_moments(global const float *f, global float *density, global float *velocity,
                         const int cells)
{
    const int k = get_global_id(0);
    if (k >= cells) return;
    float rho = 0, jx = 0, jy = 0;
    for (int i = 0; i < 9; i++) {
        const float population = f[k * 9 + i];
        rho += population;
        jx += CX[i] * population;
        jy += CY[i] * population;
    }
    density[k] = rho;
    velocity[2 * k] = jx / rho;
    velocity[2 * k + 1] = jy / rho;
}
