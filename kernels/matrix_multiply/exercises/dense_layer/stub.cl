kernel void dense_layer(global const float *x, global const float *w, global float *y,
                        const int M, const int N, const int K)
{
    const int col = get_global_id(0), row = get_global_id(1);
    // Your code here.
}
