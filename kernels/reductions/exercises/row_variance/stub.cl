kernel void row_variance(global const float *x, global float *variance, local float *scratch,
                         const int n)
{
    const int me = get_local_id(0), size = get_local_size(0);
    global const float *row = x + get_group_id(0) * n;

    // Two reductions; a helper function for the tree saves writing it twice.
}
