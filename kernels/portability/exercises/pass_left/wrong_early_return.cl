// expect: divergence
kernel void pass_left(global const float *x, global float *squares, global float *y, const int n)
{
    const int i = get_global_id(0);
    const bool last = i == n - 1 || get_local_id(0) == get_local_size(0) - 1;
    if (i >= n)
        return;
    squares[i] = x[i] * x[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        y[i] = last ? 0.0f : squares[i + 1];
}
