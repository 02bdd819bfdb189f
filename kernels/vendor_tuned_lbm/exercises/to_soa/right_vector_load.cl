kernel void to_soa(global const float *aos, global float *soa, const int n)
{
    const int x = get_global_id(0);
    if (x < n) {
        float cell[9];
        vstore8(vload8(0, aos + 9 * x), 0, cell);
        cell[8] = aos[9 * x + 8];
        for (int i = 0; i < 9; i++) soa[x + n * i] = cell[i];
    }
}
