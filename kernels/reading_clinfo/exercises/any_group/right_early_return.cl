kernel void any_group(global const float *x, global float *y, const int n)
{
    const size_t i = get_global_id(0);
    if (i >= (size_t)n)
        return;
    y[i] = pown(x[i], 2);
}
