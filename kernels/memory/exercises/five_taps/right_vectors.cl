kernel void five_taps(global const float *x, constant float *weights, global float *y, const int n)
{
    const int i = get_global_id(0);
    if (i < n) {
        const int4 j = clamp(i + (int4)(-2, -1, 0, 1), 0, n - 1);
        const float4 four = (float4)(x[j.x], x[j.y], x[j.z], x[j.w]);
        y[i] = dot(four, vload4(0, weights)) + weights[4] * x[min(i + 2, n - 1)];
    }
}
