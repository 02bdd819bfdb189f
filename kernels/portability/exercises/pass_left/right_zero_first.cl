kernel void pass_left(global const float *x, global float *squares, global float *y, const int n)
{
    const int i = get_global_id(0);
    const int end = min(n, (int)((get_group_id(0) + 1) * get_local_size(0)));
    if (i < end) {
        squares[i] = x[i] * x[i];
        y[i] = 0.0f;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i + 1 < end)
        y[i] = squares[i + 1];
}
