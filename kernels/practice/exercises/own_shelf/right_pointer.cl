kernel void own_shelf(global const int *x, global int *y, local int *shelf, int hops)
{
    const int size = get_local_size(0);
    local int *mine = shelf + get_local_id(0);
    for (int k = 31; k >= 0; k--)
        mine[k * size] = x[k * get_global_size(0) + get_global_id(0)];
    int at = 0;
    while (hops--)
        at = mine[at * size];
    y[get_global_id(0)] = at;
}
