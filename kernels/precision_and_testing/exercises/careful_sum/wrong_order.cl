// expect: wrong "rounded away"
kernel void careful_sum(global const float *x, global float *total, const int rows, const int n)
{
    const int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f, lost = 0.0f;
    for (int i = 0; i < n; i++) {
        const float value = x[row * n + i] + lost, next = sum + value;
        lost = (sum + value) - next;
        sum = next;
    }
    total[row] = sum;
}
