// Jobs that move memory, each done well and badly. The profiler's accuracy is measured on them.
#define ID ((int)get_global_id(0))
#define ITEMS ((int)get_global_size(0))

kernel void copy(global const float *x, global float *y) { y[ID] = x[ID]; }
kernel void copy_shifted(global const float *x, global float *y) { y[ID] = x[(ID + 1) % ITEMS]; }
kernel void copy_float4(global const float4 *x, global float4 *y) { y[ID] = x[ID]; }
kernel void copy_vload4(global const float *x, global float *y) { vstore4(vload4(ID, x), ID, y); }
kernel void copy_float8(global const float8 *x, global float8 *y) { y[ID] = x[ID]; }

kernel void pick(global const float *x, global float *y, int stride) { y[ID] = x[ID * stride]; }
kernel void place(global const float *x, global float *y, int stride) { y[ID * stride] = x[ID]; }
kernel void gather(global const float *x, global const int *at, global float *y)
{
    y[ID] = x[at[ID]];
}
kernel void scatter(global const float *x, global const int *at, global float *y)
{
    y[at[ID]] = x[ID];
}

kernel void saxpy(global const float *x, global float *y, int n)
{
    if (ID < n)
        y[ID] += 2.0f * x[ID];
}
kernel void scale_across(global float *x, int n)
{
    for (int i = ID; i < n; i += ITEMS)
        x[i] *= 1.0001f;
}
kernel void scale_in_runs(global float *x, int n)
{
    const int run = n / ITEMS;
    for (int i = ID * run; i < (ID + 1) * run; i++)
        x[i] *= 1.0001f;
}
kernel void scale_staged(global float *x, local float *stage)
{
    const int me = get_local_id(0);
    stage[me] = x[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[ID] = 1.0001f * stage[me ^ 1];
}

typedef struct { float x, y, z, u, v, w, mass, charge; } Particle;
kernel void move_structs(global Particle *p)
{
    p[ID].x += 0.1f * p[ID].u;
    p[ID].y += 0.1f * p[ID].v;
    p[ID].z += 0.1f * p[ID].w;
}
kernel void move_arrays(global float *place, global const float *speed)
{
    for (int axis = 0; axis < 3; axis++)
        place[axis * ITEMS + ID] += 0.1f * speed[axis * ITEMS + ID];
}
kernel void move_vectors(global float4 *place, global const float4 *speed)
{
    place[ID] += 0.1f * speed[ID];
}

kernel void grey_bytes(global const uchar *rgba, global uchar *grey)
{
    grey[ID] = (77 * rgba[4 * ID] + 150 * rgba[4 * ID + 1] + 29 * rgba[4 * ID + 2]) >> 8;
}
kernel void grey_fours(global const uchar16 *rgba, global uchar4 *grey)
{
    const int16 p = convert_int16(rgba[ID]);
    grey[ID] = convert_uchar4((77 * p.s048c + 150 * p.s159d + 29 * p.s26ae) >> 8);
}

kernel void halves(global const half *x, global half *y)
{
    vstore_half(2.0f * vload_half(ID, x), ID, y);
}
kernel void halves_by_four(global const half *x, global half *y)
{
    vstore_half4(2.0f * vload_half4(ID, x), ID, y);
}
kernel void halves_aligned(global const half *x, global half *y)
{
    vstorea_half4(2.0f * vloada_half4(ID, x), ID, y);
}

kernel void transpose(global const float *x, global float *y, int n)
{
    y[get_global_id(0) * n + get_global_id(1)] = x[get_global_id(1) * n + get_global_id(0)];
}
#define TRANSPOSE(name, PITCH)                                                                  \
    kernel void name(global const float *x, global float *y, int n)                             \
    {                                                                                           \
        local float tile[32][PITCH];                                                            \
        const int i = get_local_id(0), left = 32 * get_group_id(0), top = 32 * get_group_id(1); \
        for (int j = get_local_id(1); j < 32; j += 8)                                           \
            tile[j][i] = x[(top + j) * n + left + i];                                           \
        barrier(CLK_LOCAL_MEM_FENCE);                                                           \
        for (int j = get_local_id(1); j < 32; j += 8)                                           \
            y[(left + j) * n + top + i] = tile[i][j];                                           \
    }
TRANSPOSE(transpose_tiled, 32)
TRANSPOSE(transpose_padded, 33)

kernel void heat_2d(global const float *x, global float *y, int n, int along)
{
    const int column = get_global_id(along), row = get_global_id(1 - along), i = row * n + column;
    if (column > 0 && row > 0 && column < n - 1 && row < n - 1)
        y[i] = 0.25f * (x[i - 1] + x[i + 1] + x[i - n] + x[i + n]);
}
kernel void heat_3d(global const float *x, global float *y, int n, int along)
{
    const int a = get_global_id(along), b = get_global_id(1), c = get_global_id(2 - along);
    const int i = (c * n + b) * n + a;
    if (min(a, min(b, c)) > 0 && max(a, max(b, c)) < n - 1)
        y[i] = x[i - 1] + x[i + 1] + x[i - n] + x[i + n] + x[i - n * n] + x[i + n * n];
}

kernel void rows_times_vector(global const float *a, global const float *x, global float *y, int n)
{
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[ID * n + k] * x[k];
    y[ID] = sum;
}
kernel void columns_times_vector(global const float *a, global const float *x, global float *y,
                                 int n)
{
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[k * ITEMS + ID] * x[k];
    y[ID] = sum;
}
