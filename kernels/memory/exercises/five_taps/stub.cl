kernel void five_taps(global const float *x, constant float *weights, global float *y, const int n)
{
    const int i = get_global_id(0);
    // Your code here.
}
