kernel void four_tallies(global const int *x, global int *y, int rows)
{
    int4 seen = 0;
    for (int row = 0; row < rows; row++)
        seen -= x[row * get_global_size(0) + get_global_id(0)] == (int4)(0, 1, 2, 3);
    y[get_global_id(0)] = max(max(seen.x, seen.y), max(seen.z, seen.w));
}
