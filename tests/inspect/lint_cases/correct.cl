// Kernels that look suspicious and are right. The gate must pass every one.
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define LID ((int)get_local_id(0))
#define GID ((int)get_global_id(0))
#define SIZE ((int)get_local_size(0))

inline float group_sum(local float *s, float v)
{
    s[LID] = v;
    for (int half_size = SIZE / 2; half_size > 0; half_size >>= 1) {
        barrier(LOCAL);
        if (LID < half_size)
            s[LID] += s[LID + half_size];
    }
    barrier(LOCAL);
    v = s[0];
    barrier(LOCAL);
    return v;
}

kernel void words_in_comments(global float *x)
{
    // if (get_local_id(0) == 0) barrier(LOCAL);
#if 0
    if (LID) barrier(LOCAL);
#endif
    if (LID == 0)
        printf("if (lid) barrier(0); [%d, (\n", GID);
    barrier(LOCAL);
}

kernel void whole_groups_leave(global float *x, global const int *skip, local float *s, int n)
{
    if (get_group_id(0) * get_local_size(0) >= n || n < 0 || skip[get_group_id(0)])
        return;
    if (GID - LID > n || GID / SIZE == 7 || get_global_id(0) >= get_global_size(0))
        return;
    x[GID] = group_sum(s, 1);
}

kernel void return_after_the_last_barrier(global float *x, local float *s, int n)
{
    float sum = group_sum(s, GID < n && x[GID] > 0 ? x[GID] : 0);
    if (GID >= n)
        return;
    x[GID] = sum;
}

kernel void variable_used_again(global float *x, int n)
{
    int i;
    for (i = LID; i < n; i += SIZE) {
        if (x[i] < 0)
            break;
        if (x[i] > 9)
            continue;
        x[i] = 0;
    }
    for (i = 0; i < n; i++)
        barrier(LOCAL);
}

kernel void flag_in_local_memory(global float *x)
{
    local int done;
    do {
        barrier(LOCAL);
        if (LID == 0)
            done = 1;
        barrier(LOCAL);
        if (x[GID]-- > 0)
            atomic_and(&done, 0);
        barrier(LOCAL);
    } while (!done);
}

int clamped(int i, int n) { if (i < 0) return 0; if (i > n) return n; return i; }
void maybe_wait(int wanted, cl_mem_fence_flags flags) { if (wanted) barrier(flags); }
void ids(int *item, int *group) { *item = LID; *group = get_group_id(0); }

kernel void helpers_depend_on_their_arguments(global float *x, local float *s, int n)
{
    s[clamped(LID, n)] = 1;
    maybe_wait(1, LOCAL | GLOBAL);
    x[GID] = s[0];
    if (LID)
        maybe_wait(0, LOCAL);
    int item, group;
    ids(&item, &group);
    for (int k = 0; k < clamped(group, n); k++)
        barrier(LOCAL);
}

typedef struct { int item; char pad; int count; } Work;
Work make_work(int n) { Work w = {LID, 0, n}; return w; }
void spoil(Work w) { w.count = w.item; }

kernel void fields_and_lanes(Work given, int n)
{
    Work w = make_work(n), copy = w;
    spoil(copy);
    int2 p = (int2)(LID, get_group_id(0)) * 2;
    int pair[2] = {n, LID};
    for (int k = 0; k < copy.count + p.y + given.count + pair[0]; k++)
        barrier(LOCAL);
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void a_group_is_one_row(int rows)
{
    if (get_global_id(1) >= rows || (GID >> 6) > rows || (GID & ~63) > rows)
        return;
    for (int i = LID; i < 256; i += 64)
        barrier(LOCAL);
}

kernel void switches(global float *x, int mode)
{
    int same;
    switch (LID & 3) {
    case 0: x[GID] = 1; same = 4; break;
    default: same = 4;
    }
    switch (mode + same) {
    case 1: barrier(LOCAL); break;
    case 2: return;
    }
    barrier(LOCAL);
}

kernel void own_elements_in_two_loops(global float *y, local float *s, int n, int pitch)
{
    global float *row = y + get_group_id(0) * n;
    for (int i = LID; i < n; i += SIZE)
        row[i / 4 * pitch + i % 4] = exp((float)i);
    float sum = group_sum(s, 1);
    for (int j = LID; j < n; j += SIZE)
        row[j / 4 * pitch + j % 4] /= sum;
}

kernel void own_elements_with_a_fixed_stride(global float *y, local float *s, int n)
{
    for (int i = LID; i < n; i += 16)
        y[i] = 1;
    float sum = group_sum(s, 1);
    for (int i = LID; i < n; i += 16)
        y[i] /= sum;
}

kernel void own_chunk_and_own_planes(global float *y, global float *z, local float *s, int n)
{
    for (int k = 0; k < n; k++)
        y[GID * n + k] = z[k * n + GID] = k;
    float sum = group_sum(s, 1);
    y[GID * n + 1] += sum + z[GID] + z[n + GID];
}

kernel void in_place_through_a_tile(global float *x, local float *s, int tiles)
{
    for (int t = 0; t < tiles; t++) {
        s[LID] = x[t * SIZE + LID];
        barrier(LOCAL);
        x[t * SIZE + SIZE - 1 - LID] = s[LID ^ 1];
        barrier(LOCAL);
    }
}

kernel void one_work_item_keeps_the_total(global float *total, local float *s, int n)
{
    for (int k = 0; k < n; k++) {
        float sum = group_sum(s, k);
        if (!LID)
            total[get_group_id(0)] += sum;
    }
}

kernel void two_arrays_in_one_buffer(global float *both, global float *y, local float *s, int n)
{
    both[GID] = 1;
    y[GID] = group_sum(s, 1) + both[n + get_group_id(0)] + both[n + 1 + GID];
}

kernel void local_memory_as_scratch(global float *x, local float *s)
{
    vstore4((float4)1, LID, s);
    x[GID] = 1;
    barrier(GLOBAL);
    s[4 * LID + 1] += x[GID ^ 1];
}

kernel void two_barriers_cover_both(global float *x, local float *s, global float *y)
{
    s[LID] = x[GID] = 1;
    barrier(LOCAL);
    barrier(GLOBAL);
    y[GID] = s[LID ^ 1] + x[GID ^ 1];
}

kernel void atomics_on_both_sides(global int *bins, global const int *x)
{
    atomic_inc(&bins[x[GID]]);
    barrier(LOCAL);
    atomic_inc(&bins[0]);
}

kernel void asynchronous_copy(global float *x, local float *s)
{
    event_t copied = async_work_group_copy(s, x, SIZE, 0);
    wait_group_events(1, &copied);
    x[GID] = s[LID ^ 1] * 0.5;
}

kernel void jumps(int n)
{
    int k = 0;
    if (n > 3)
        goto middle;
top:
    k++;
middle:
    barrier(LOCAL);
    if (k < n)
        goto top;
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

constant sampler_t nearest = CLK_FILTER_NEAREST;
kernel void guarded_and_core_features(global real *x, global half *h, read_only image2d_t image)
{
    real zeros[16] = {0};
    x[GID] = zeros[LID] + vload_half(GID, h) + read_imagef(image, nearest, (int2)(GID, 0)).x;
    barrier(LOCAL);
}
