// expect: race | uninitialised
kernel void lonely_maximum(global const int *x, global int *y, local int *part)
{
    const int me = get_local_id(0), size = get_local_size(0);
    part[me] = x[get_global_id(0)];
    for (int gap = size / 2; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] = max(part[me], part[me + gap]);
    }
    if (me == 0)
        y[get_group_id(0)] = part[0];
}
