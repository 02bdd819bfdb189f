// Steps a random-number generator `rounds` times. Each step needs the one before,
// so a single work-item stays busy for as long as we like, while the rest of the
// device is free.
kernel void churn(global uint *state, const uint rounds)
{
    uint x = state[get_global_id(0)];
    for (uint i = 0; i < rounds; i++)
        x = (x ^ (x >> 15)) * 2891336453u + 1u;
    state[get_global_id(0)] = x;
}
