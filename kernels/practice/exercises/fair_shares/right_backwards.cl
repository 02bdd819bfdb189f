kernel void fair_shares(global const float *x, global float *y, int each)
{
    while (each--) {
        const size_t i = each * get_global_size(0) + get_global_id(0);
        y[i] = x[i] * 3;
    }
}
