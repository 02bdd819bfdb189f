// Doubles every `step`-th float of x.
kernel void twice(global const float *x, global float *y, const int step)
{
    const size_t i = get_global_id(0);
    y[i] = 2.0f * x[i * step];
}

// One smoothing step on a cube whose side n is a power of two. The cube wraps round.
kernel void smooth(global const float *in, global float *out, const int n)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
#define AT(x, y, z) ((((z) & (n - 1)) * n + ((y) & (n - 1))) * n + ((x) & (n - 1)))
    out[AT(x, y, z)] = 0.25f * in[AT(x, y, z)]
        + 0.125f * (in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)]
                    + in[AT(x, y + 1, z)] + in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)]);
}

kernel void brighten(global float *pixels, const float amount)
{
    pixels[get_global_id(0)] += amount;
}
