kernel void row_hashes(global const uint *x, global uint *y, int width)
{
    global const uint4 *row = (global const uint4 *)(x + get_global_id(0) * width);
    uint v = 0;
    for (int k = 0; k < width / 4; k++) {
        const uint4 four = row[k];
        v = (v ^ v >> 7) * 5 + four.x;
        v = (v ^ v >> 7) * 5 + four.y;
        v = (v ^ v >> 7) * 5 + four.z;
        v = (v ^ v >> 7) * 5 + four.w;
    }
    y[get_global_id(0)] = v;
}
