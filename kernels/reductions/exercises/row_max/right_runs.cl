kernel void row_max(global const float *x, global float *top, local float *scratch, const int n)
{
    const int me = get_local_id(0), size = get_local_size(0), run = (n + size - 1) / size;
    float mine = -FLT_MAX;
    for (int i = me * run; i < min(n, (me + 1) * run); i++)
        mine = fmax(mine, x[get_group_id(0) * n + i]);
    scratch[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == size - 1) {
        for (int other = 0; other < size; other++)
            mine = fmax(mine, scratch[other]);
        top[get_group_id(0)] = mine;
    }
}
