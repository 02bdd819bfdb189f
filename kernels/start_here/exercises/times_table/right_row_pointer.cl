kernel void times_table(global const float *across, global const float *down,
                        global float *table, const int width)
{
    global float *row = table + get_global_id(1) * get_global_size(0);
    row[get_global_id(0)] = across[get_global_id(0)] * down[get_global_id(1)];
}
