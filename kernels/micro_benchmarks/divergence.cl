// Half of the work-items take each path, whatever `run` is. Only the seating changes:
// `run` neighbours go one way, the next `run` the other. `run` is a power of two.
kernel void two_paths(global const float *x, global float *y, const uint run, const uint rounds)
{
    const size_t i = get_global_id(0);
    float v = x[i];
    if (i & run) {
        for (uint r = 0; r < rounds; r++)
            v = 0.875f * v + 0.125f;
    } else {
        for (uint r = 0; r < rounds; r++)
            v = 0.5f - v * v;
    }
    y[i] = v;
}
