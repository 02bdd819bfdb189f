kernel void fair_shares(global const float *x, global float *y, int each)
{
    const int n = each * get_global_size(0);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] = 3.0f * x[i];
}
