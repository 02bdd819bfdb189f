kernel void group_sum(global const float *x, global float *partial, local float *scratch,
                      const int n)
{
    const int i = get_global_id(0), me = get_local_id(0);
    // 1. Put this work-item's value in scratch.
    // 2. Add the values up, together.
    // 3. Let one work-item store the sum.
}
