#define STEP(left, middle, right) (0.25f * ((left) + (right)) + 0.5f * (middle))

kernel void three_steps(global const float *old, global float *result, local float *tile,
                        const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int x = get_group_id(0) * (size - 4) + me - 2, at = x + 3 * n;
    tile[me] = STEP(old[(at - 1) % n], old[at % n], old[(at + 1) % n]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 2 || me >= size - 2 || x >= n)
        return;
    local const float *t = tile + me;
    result[x] = STEP(STEP(t[-2], t[-1], t[0]), STEP(t[-1], t[0], t[1]), STEP(t[0], t[1], t[2]));
}
