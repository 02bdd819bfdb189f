// Lattice Boltzmann at its plainest: one work-item a cell, two lattices, BGK collision.
// D2Q9 by default, D3Q19 with -DDIM=3. Population i of cell k is at f[i * cells + k].
#ifndef DIM
#define DIM 2
#endif

// The rest population comes first, then each direction beside its opposite.
#if DIM == 2
#define Q 9
constant int CX[Q] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
constant int CY[Q] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
constant int CZ[Q] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
#define W(i) ((i) == 0 ? 4.0f / 9 : (i) <= 4 ? 1.0f / 9 : 1.0f / 36)
#else
#define Q 19
constant int CX[Q] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
constant int CY[Q] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
constant int CZ[Q] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
#define W(i) ((i) == 0 ? 1.0f / 3 : (i) <= 6 ? 1.0f / 18 : 1.0f / 36)
#endif
#define OPPOSITE(i) ((i) == 0 ? 0 : (((i) - 1) ^ 1) + 1)

#define FLUID 0
#define OUTFLOW 2
#define WALL 3

// The box is periodic: what leaves on one side enters on the other.
int wrap(int i, int n) { return i < 0 ? n - 1 : i == n ? 0 : i; }

float equilibrium(int i, float rho, float ux, float uy, float uz)
{
    const float cu = CX[i] * ux + CY[i] * uy + CZ[i] * uz;
    return W(i) * rho * (1 + 3 * cu + 4.5f * cu * cu - 1.5f * (ux * ux + uy * uy + uz * uz));
}

// Launch over (nx, ny) or (nx, ny, nz), exactly.
kernel void periodic_step(global const float *restrict old, global float *restrict next,
                          const float omega)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const int nx = get_global_size(0), ny = get_global_size(1), nz = get_global_size(2);
    const int cells = nx * ny * nz, here = (z * ny + y) * nx + x;

    float f[Q], rho = 0, jx = 0, jy = 0, jz = 0;
    #pragma unroll
    for (int i = 0; i < Q; i++) {  // Stream: fetch each population from the cell behind it.
        const int from = (wrap(z - CZ[i], nz) * ny + wrap(y - CY[i], ny)) * nx + wrap(x - CX[i], nx);
        f[i] = old[i * cells + from];
        rho += f[i];
        jx += CX[i] * f[i];
        jy += CY[i] * f[i];
        jz += CZ[i] * f[i];
    }
    #pragma unroll
    for (int i = 0; i < Q; i++)  // Collide: move part of the way to equilibrium.
        next[i * cells + here] = f[i] + omega * (equilibrium(i, rho, jx / rho, jy / rho, jz / rho) - f[i]);
}

// The same with boundaries. `type` holds a byte a cell, and `wall_u` three floats for each byte.
kernel void walled_step(global const float *restrict old, global float *restrict next,
                        const float omega, global const uchar *type, constant float *wall_u)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const int nx = get_global_size(0), ny = get_global_size(1), nz = get_global_size(2);
    const int cells = nx * ny * nz, here = (z * ny + y) * nx + x;
    const uchar mine = type[here];
    if (mine >= WALL) return;

    float f[Q], rho = 0, jx = 0, jy = 0, jz = 0;
    #pragma unroll
    for (int i = 0; i < Q; i++) {
        const int from = (wrap(z - CZ[i], nz) * ny + wrap(y - CY[i], ny)) * nx + wrap(x - CX[i], nx);
        f[i] = old[i * cells + from];
        if (mine != FLUID && type[from] >= WALL) {  // Bounce back, with a push if the wall moves.
            const float3 u = vload3(type[from], wall_u);
            f[i] = old[OPPOSITE(i) * cells + here] + 6 * W(i) * (CX[i] * u.x + CY[i] * u.y + CZ[i] * u.z);
        }
        rho += f[i];
        jx += CX[i] * f[i];
        jy += CY[i] * f[i];
        jz += CZ[i] * f[i];
    }
    // An exit forgets its past: it takes density 1, and the speed that this implies.
    const bool leaving = mine == OUTFLOW;
    const float rate = leaving ? 1 : omega, ux = leaving ? rho + jx - 1 : jx / rho;
    const float uy = leaving ? 0 : jy / rho, uz = leaving ? 0 : jz / rho;
    #pragma unroll
    for (int i = 0; i < Q; i++)
        next[i * cells + here] = f[i] + rate * (equilibrium(i, leaving ? 1 : rho, ux, uy, uz) - f[i]);
}
