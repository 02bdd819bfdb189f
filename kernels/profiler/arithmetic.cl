// Jobs that compute, branch or look things up. The profiler's accuracy is measured on them.
#define ID ((int)get_global_id(0))

kernel void two_ways(global float *x, int run, int rounds)
{
    float v = x[ID];
    if (ID & run)
        for (int k = 0; k < rounds; k++)
            v = 0.875f * v + 0.125f;
    else
        for (int k = 0; k < rounds; k++)
            v = 0.5f - v * v;
    x[ID] = v;
}
kernel void settle(global const int *rounds, global float *x)
{
    float v = x[ID];
    for (int k = 0; k < rounds[ID]; k++)
        v = 0.5f * (v + 1.0f - v * v);
    x[ID] = v;
}
kernel void mandelbrot(global int *counts, int n)
{
    const float re = 3.0f * ID / n - 2.0f, im = 3.0f * get_global_id(1) / n - 1.5f;
    float x = 0.0f, y = 0.0f;
    int k = 0;
    for (; k < 128 && x * x + y * y < 4.0f; k++) {
        const float next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
    }
    counts[get_global_id(1) * n + ID] = k;
}

kernel void series_pow(global const float *x, global float *y)
{
    float sum = 0.0f;
    for (int k = 1; k < 9; k++)
        sum += pow(x[ID], k + 0.5f);
    y[ID] = sum;
}
kernel void series_horner(global const float *x, global float *y)
{
    float sum = 0.0f;
    for (int k = 1; k < 9; k++)
        sum = (sum + 1.0f) * x[ID];
    y[ID] = sum * sqrt(x[ID]);
}
#define WAVES(name, term)                                       \
    kernel void name(global const float *x, global float *y)    \
    {                                                           \
        float sum = 0.0f, v = x[ID];                            \
        for (int k = 0; k < 32; k++, v += 0.1f)                 \
            sum += term;                                        \
        y[ID] = sum;                                            \
    }
WAVES(waves, sin(v) * exp(-v))
WAVES(waves_native, native_sin(v) * native_exp(-v))
WAVES(quotients, 1.0f / (v + sum))
WAVES(logarithms, log(v + 1.0f) + sqrt(v))

kernel void digits(global const uint *x, global uint *y, uint base)
{
    uint sum = 0, v = x[ID];
    for (int k = 0; k < 32; k++, v += sum)
        sum += v % (base + k);
    y[ID] = sum;
}
kernel void digits_masked(global const uint *x, global uint *y, uint base)
{
    uint sum = 0, v = x[ID];
    for (int k = 0; k < 32; k++, v += sum)
        sum += v & (base + k);
    y[ID] = sum;
}
kernel void hash(global uint *x, int rounds)
{
    uint v = x[ID];
    for (int k = 0; k < rounds; k++)
        v = rotate(v ^ (v >> 15), 7u) * 2891336453u + k;
    x[ID] = v;
}

#define LOOK_UP(name, SPACE)                                                        \
    kernel void name(global const int *keys, SPACE float *table, global float *y)   \
    {                                                                               \
        float sum = 0.0f;                                                           \
        for (int k = 0; k < 8; k++)                                                 \
            sum += table[(keys[ID] + 37 * k) & 255];                                \
        y[ID] = sum;                                                                \
    }
LOOK_UP(look_up_constant, constant)
LOOK_UP(look_up_global, global const)

kernel void tally_indexed(global const int *keys, global int *y)
{
    int counts[16] = {0};
    for (int k = 0; k < 32; k++)
        counts[keys[k * get_global_size(0) + ID] & 15]++;
    int most = 0;
    for (int i = 0; i < 16; i++)
        most = max(most, counts[i]);
    y[ID] = most;
}
kernel void tally_packed(global const int *keys, global int *y)
{
    ulong counts = 0;
    for (int k = 0; k < 32; k++)
        counts += 1ul << 4 * (keys[k * get_global_size(0) + ID] & 15);
    int most = 0;
    for (int i = 0; i < 16; i++)
        most = max(most, (int)(counts >> 4 * i) & 15);
    y[ID] = most;
}

kernel void search(global const float *sorted, global const float *wanted, global int *at, int n)
{
    int low = 0;
    for (int step = n / 2; step > 0; step /= 2)
        low += sorted[low + step] <= wanted[ID] ? step : 0;
    at[ID] = low;
}
