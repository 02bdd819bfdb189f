kernel void four_at_once(global const float *x, global float *y, const int n)
{
    const int i = get_global_id(0);
    // Your code here.
}
