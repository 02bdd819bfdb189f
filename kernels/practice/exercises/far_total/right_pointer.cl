kernel void far_total(global const int *x, global int *y, int rows)
{
    global const int *at = x + get_global_id(0);
    int total = 0;
    for (; rows > 0; rows--, at += get_global_size(0))
        total += *at;
    y[get_global_id(0)] = total;
}
