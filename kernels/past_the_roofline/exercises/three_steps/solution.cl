#define STEP(left, middle, right) (0.25f * ((left) + (right)) + 0.5f * (middle))

kernel void three_steps(global const float *old, global float *result, local float *tile,
                        const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int x = get_group_id(0) * (size - 4) + me - 2, at = x + 3 * n; // at is never negative.
    tile[me] = STEP(old[(at - 1) % n], old[at % n], old[(at + 1) % n]);
    barrier(CLK_LOCAL_MEM_FENCE);

    float second = 0.0f;
    if (me >= 1 && me < size - 1)
        second = STEP(tile[me - 1], tile[me], tile[me + 1]);
    barrier(CLK_LOCAL_MEM_FENCE); // Everybody has read the first step.
    tile[me] = second;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (me >= 2 && me < size - 2 && x < n)
        result[x] = STEP(tile[me - 1], tile[me], tile[me + 1]);
}
