kernel void safe_softmax(global const float *x, global float *y, const int rows, const int n)
{
    const int first = get_global_id(0) * n;
    if (first >= rows * n)
        return;
    float top = -FLT_MAX, total = 0;
    for (int i = 0; i < n; i++)
        top = x[first + i] > top ? x[first + i] : top;
    for (int i = 0; i < n; i++)
        total += y[first + i] = exp(x[first + i] - top);
    for (int i = 0; i < n; i++)
        y[first + i] *= 1 / total;
}
