#define STEP(left, middle, right) (0.25f * ((left) + (right)) + 0.5f * (middle))

kernel void three_steps(global const float *old, global float *result, local float *tile,
                        const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int x = get_group_id(0) * (size - 4) + me - 2, at = x + 3 * n;
    float mine = STEP(old[(at - 1) % n], old[at % n], old[(at + 1) % n]);
    for (int step = 2; step <= 3; step++) {
        tile[me] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        mine = STEP(tile[max(me - 1, 0)], mine, tile[min(me + 1, size - 1)]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me > 1 && me + 2 < size && x < n)
        result[x] = mine;
}
