kernel void careful_sum(global const float *x, global float *total, const int rows, const int n)
{
    const int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f, correction = 0.0f;
    for (global const float *p = x + row * n; p < x + (row + 1) * n; p++) {
        const float next = sum + *p;
        correction += fabs(sum) >= fabs(*p) ? (sum - next) + *p : (*p - next) + sum;
        sum = next;
    }
    total[row] = sum + correction;
}
