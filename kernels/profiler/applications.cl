// Longer jobs, each done well and badly. The profiler's accuracy is measured on them.
#define ID ((int)get_global_id(0))
#define ITEMS ((int)get_global_size(0))
#define ME ((int)get_local_id(0))
#define SIZE ((int)get_local_size(0))
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// A sparse matrix with `width` entries in each row, stored by rows or by columns.
kernel void sparse(global const float *values, global const int *columns, global const float *x,
                   global float *y, int width, int row_step, int entry_step)
{
    float sum = 0.0f;
    for (int k = 0; k < width; k++) {
        const int at = ID * row_step + k * entry_step;
        sum += values[at] * x[(ID + columns[at]) & (ITEMS - 1)];
    }
    y[ID] = sum;
}

constant int EAST[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, NORTH[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

kernel void flow(global const float *old, global float *next, int n, int cell_step, int part_step)
{
    const int x = ID, y = get_global_id(1);
    float f[9], density = 0.0f;
    float2 u = 0.0f;
    for (int i = 0; i < 9; i++) {
        const int from = ((y - NORTH[i]) & (n - 1)) * n + ((x - EAST[i]) & (n - 1));
        f[i] = old[from * cell_step + i * part_step];
        density += f[i];
        u += f[i] * (float2)(EAST[i], NORTH[i]);
    }
    u /= density;
    for (int i = 0; i < 9; i++) {
        const float along = 3.0f * (EAST[i] * u.x + NORTH[i] * u.y);
        const float weight = i == 0 ? 4.0f / 9 : i < 5 ? 1.0f / 9 : 1.0f / 36;
        const float rest = weight * density * (1 + along + 0.5f * along * along - 1.5f * dot(u, u));
        next[(y * n + x) * cell_step + i * part_step] = mix(f[i], rest, 1.2f);
    }
}

kernel void blur(global const float *x, global float *y, int n, int reach)
{
    const int column = ID, row = get_global_id(1);
    float sum = 0.0f;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++)
            sum += x[clamp(row + j, 0, n - 1) * n + clamp(column + i, 0, n - 1)];
    y[row * n + column] = sum;
}

kernel void blur_in_memory(global const float *x, global float *y, int n, int reach)
{
    const int column = ID, row = get_global_id(1);
    y[row * n + column] = 0.0f;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++)
            y[row * n + column] += x[clamp(row + j, 0, n - 1) * n + clamp(column + i, 0, n - 1)];
}

kernel void softmax_alone(global const float *x, global float *y, int n)
{
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += exp(x[ID * n + k]);
    for (int k = 0; k < n; k++)
        y[ID * n + k] = exp(x[ID * n + k]) / sum;
}

kernel void softmax_together(global const float *x, global float *y, local float *part, int n)
{
    const int start = get_group_id(0) * n;
    float sum = 0.0f;
    for (int k = ME; k < n; k += SIZE)
        sum += exp(x[start + k]);
    part[ME] = sum;
    for (int gap = SIZE / 2; gap > 0; gap /= 2) {
        WAIT;
        if (ME < gap)
            part[ME] += part[ME + gap];
    }
    WAIT;
    for (int k = ME; k < n; k += SIZE)
        y[start + k] = exp(x[start + k]) / part[0];
}

kernel void sort_bitonic(global const float *x, global float *y, local float *part)
{
    part[ME] = x[ID];
    for (int run = 2; run <= SIZE; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            WAIT;
            const float mine = part[ME], other = part[ME ^ gap];
            WAIT;
            part[ME] = !(ME & run) == !(ME & gap) ? fmin(mine, other) : fmax(mine, other);
        }
    y[ID] = part[ME];
}

kernel void sort_by_rank(global const float *x, global float *y, local float *part)
{
    const float mine = part[ME] = x[ID];
    WAIT;
    int rank = 0;
    for (int k = 0; k < SIZE; k++)
        rank += part[k] < mine || (part[k] == mine && k < ME);
    y[ID - ME + rank] = mine;
}

void add_float(volatile global int *at, float amount)
{
    int seen;
    do
        seen = *at;
    while (atomic_cmpxchg(at, seen, as_int(as_float(seen) + amount)) != seen);
}

kernel void deposit(global const float *x, global const int *cells, global int *grid)
{
    add_float(grid + cells[ID], x[ID]);
}
