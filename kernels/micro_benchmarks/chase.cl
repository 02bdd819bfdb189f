// Each load yields the address of the next, so no load can start before the last has ended:
// the time for a hop is the latency of whichever memory holds the table.
kernel void chase(global const uint *next, global uint *position, const uint hops)
{
    uint at = position[get_global_id(0)];
    for (uint hop = 0; hop < hops; hop++)
        at = next[at];
    position[get_global_id(0)] = at;
}
