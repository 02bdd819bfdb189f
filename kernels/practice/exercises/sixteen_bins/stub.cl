kernel void sixteen_bins(global const int *x, global int *bins)
{
    atomic_inc(&bins[x[get_global_id(0)]]);
}
