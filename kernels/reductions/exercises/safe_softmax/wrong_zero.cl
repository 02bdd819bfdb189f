// expect: nan
kernel void safe_softmax(global const float *x, global float *y, const int rows, const int n)
{
    const int row = get_global_id(0);
    if (row >= rows)
        return;
    x += row * n;
    y += row * n;

    float top = 0.0f;
    for (int i = 0; i < n; i++)
        top = fmax(top, x[i]);
    float total = 0.0f;
    for (int i = 0; i < n; i++)
        total += exp(x[i] - top);
    for (int i = 0; i < n; i++)
        y[i] = exp(x[i] - top) / total;
}
