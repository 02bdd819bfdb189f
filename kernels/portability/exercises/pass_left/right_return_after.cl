kernel void pass_left(global const float *x, global float *squares, global float *y, const int n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        squares[i] = pown(x[i], 2);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i >= n)
        return;
    y[i] = i + 1 < n && (i + 1) % get_local_size(0) ? squares[i + 1] : 0.0f;
}
