kernel void own_shelf(global const int *x, global int *y, local int *shelf, int hops)
{
    const int me = get_local_id(0), size = get_local_size(0);
    const int i = get_global_id(0), n = get_global_size(0);
    for (int k = 0; k < 32; k++)
        shelf[k * size + me] = x[k * n + i];
    int at = 0;
    for (int hop = 0; hop < hops; hop++)
        at = shelf[at * size + me];
    y[i] = at;
}
