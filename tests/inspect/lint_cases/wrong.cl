// Each line that ends in "finding: RULE" must be reported, and no other.
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define LID ((int)get_local_id(0))
#define GID ((int)get_global_id(0))
#define SIZE ((int)get_local_size(0))
#define SYNC() barrier(LOCAL)

kernel void in_both_arms(void)
{
    if (LID < 4)
        barrier(LOCAL); // finding: barrier
    else
        SYNC(); // finding: barrier
    barrier(LOCAL);
}

kernel void early_return(int n)
{
    barrier(LOCAL);
    if (get_global_id(1) >= n)
        return;
    barrier(LOCAL); // finding: barrier
}

kernel void loops(global const float *x, int n)
{
    for (int i = GID; i < n; i += get_global_size(0))
        barrier(LOCAL); // finding: barrier
    for (int i = 0; i < n; i++) {
        barrier(LOCAL); // finding: barrier
        if (x[GID + i] < 0)
            break;
    }
    for (int i = 0; i < n; i++) {
        barrier(LOCAL);
        if (i == LID)
            continue;
        barrier(LOCAL); // finding: barrier
    }
    while (1)
        if (LID)
            barrier(LOCAL); // finding: barrier
}

kernel void through_variables(global int *counter, int n)
{
    int flag = 0, rounds = 0, a = 0, b = 0, table[4] = {0};
    if (LID > 3)
        flag = 1;
    if (flag)
        barrier(LOCAL); // finding: barrier
    while (rounds < LID)
        rounds++;
    if (rounds > 2)
        barrier(LOCAL); // finding: barrier
    for (int i = 0; i < n; i++) {
        if (a)
            barrier(LOCAL); // finding: barrier
        a = b;
        b = LID;
    }
    table[LID & 3] = 1;
    if (table[0])
        barrier(LOCAL); // finding: barrier
    if (atomic_inc(counter) == 0)
        barrier(LOCAL); // finding: barrier
    bool both = n > 0 && LID < n;
    if (both)
        barrier(LOCAL); // finding: barrier
    switch (LID > 2 ? 1 : 2) {
    case 1:
        barrier(LOCAL); // finding: barrier
    }
}

inline void wait_here(void)
{
    barrier(LOCAL); // finding: barrier
}
void pass_on(void) { wait_here(); }
int is_first(void) { if (LID == 0) return 1; return 0; }
void fetch_id(int *id) { *id = LID; }
static void rounds_of(int count)
{
    while (count--)
        barrier(LOCAL); // finding: barrier
}

kernel void through_helpers(global float *x, local float *s)
{
    if (is_first())
        pass_on();
    int id = 0;
    fetch_id(&id);
    rounds_of(4);
    rounds_of(id);
    float whole = 0;
    fract(x[GID], &whole);
    if (whole > 1)
        barrier(LOCAL); // finding: barrier
    struct { int a, b; } pair = {1, LID}, copy;
    copy = pair;
    int2 p = (int2)(1, copy.b);
    if (p.yx.x)
        async_work_group_copy(s, x, 4, 0); // finding: barrier
}

kernel void a_value_that_changed(global int *x)
{
    const int before = x[GID];
    x[GID] = 3;
    if (x[GID] != before)
        barrier(LOCAL); // finding: barrier
}

kernel void skipped_by_goto(int n)
{
    if (GID >= n)
        goto end;
    barrier(LOCAL); // finding: barrier
end:
    barrier(LOCAL);
}

kernel void local_with_the_global_flag(global float *x)
{
    local float tile[8][8];
    tile[get_local_id(1)][LID] = x[GID];
    barrier(GLOBAL); // finding: fence
    x[GID] = tile[LID][get_local_id(1)];
}

kernel void local_with_no_flag(global float *x, local float *s)
{
    local int count;
    if (LID == 0)
        count = 0;
    barrier(0); // finding: fence
    atomic_inc(&count);
    barrier(LOCAL);
    const float v = s[LID + 1];
    barrier(GLOBAL); // finding: fence
    s[LID] = v;
}

kernel void a_fence_is_no_barrier(global float *x, local float *s)
{
    s[LID] = x[GID];
    mem_fence(LOCAL); // finding: fence
    x[GID] = s[SIZE - 1 - LID];
}

kernel void global_beside_local(global float *x, global float *y, local float *s)
{
    s[LID] = x[GID] = 1;
    barrier(LOCAL); // finding: fence
    y[GID] = s[LID ^ 1] + x[GID + 1];
}

kernel void global_tree(global float *x, local float *s)
{
    global float *mine = x + get_group_id(0) * SIZE;
    for (int apart = SIZE / 2; apart > 0; apart /= 2) {
        if (LID < apart)
            s[LID] = mine[LID] += mine[LID + apart];
        barrier(LOCAL); // finding: fence
    }
}

kernel void global_broadcast(global float *x, global float *y)
{
    if (LID == 0)
        x[get_group_id(0)] = 1;
    barrier(LOCAL); // finding: fence
    y[GID] = x[get_group_id(0)];
}

kernel void global_shift(global float *x, int by)
{
    const float v = x[GID + by];
    barrier(LOCAL); // finding: fence
    x[GID] = v;
}

kernel void swapped_buffers(global float *a, global float *b, int steps)
{
    for (int t = 0; t < steps; t++) {
        b[LID] = a[(LID + 1) % SIZE];
        barrier(LOCAL); // finding: fence
        global float *spare = a;
        a = b;
        b = spare;
    }
}

void meet(cl_mem_fence_flags flags)
{
    barrier(flags); // finding: fence
}
void put(global float *p, int i) { vstore2((float2)1, i, p); }

kernel void flags_through_a_helper(global float *x, global float *y)
{
    put(x, GID);
    meet(LOCAL);
    y[GID] = x[2 * GID + 2];
}
