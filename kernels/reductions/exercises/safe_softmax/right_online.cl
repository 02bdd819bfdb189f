kernel void safe_softmax(global const float *x, global float *y, const int rows, const int n)
{
    const int row = get_global_id(0);
    if (row < rows) {
        float top = x[row * n], total = 1;
        for (int i = row * n + 1; i < (row + 1) * n; i++) {
            const float higher = fmax(top, x[i]);
            total = total * exp(top - higher) + exp(x[i] - higher);
            top = higher;
        }
        for (int i = row * n; i < (row + 1) * n; i++)
            y[i] = exp(x[i] - top) / total;
    }
}
