// An input and an output, a work-item for each element: the simplest kernel that a host can launch.
kernel void negate(global const float *x, global float *y)
{
    y[get_global_id(0)] = -x[get_global_id(0)];
}
