kernel void fair_shares(global const float *x, global float *y, int each)
{
    const int first = get_global_id(0) * each;
    for (int k = 0; k < each; k++)
        y[first + k] = 3.0f * x[first + k];
}
