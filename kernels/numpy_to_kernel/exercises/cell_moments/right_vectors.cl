constant int CX[9] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[9] = {0, 0, 0, 1, -1, 1, -1, -1, 1};

kernel void cell_moments(global const float *f, global float *density, global float *velocity,
                         const int cells)
{
    const size_t k = get_global_id(0);
    if (k < cells) {
        float3 sums = 0;
        for (int i = 8; i >= 0; i--)
            sums += f[i * cells + k] * (float3)(CX[i], CY[i], 1);
        density[k] = sums.z;
        vstore2(sums.xy / sums.z, k, velocity);
    }
}
