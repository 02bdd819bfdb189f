kernel void ring_sum(global const int *ring, global int *y, int length)
{
    const uint mask = length - 1;
    int total = 0;
    for (uint at = get_global_id(0), step = 1; step < 64; at += step, step += 2)
        total += ring[at & mask];
    y[get_global_id(0)] = total;
}
