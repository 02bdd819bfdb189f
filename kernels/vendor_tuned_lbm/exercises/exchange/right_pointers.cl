kernel void exchange(global float *f, const int n)
{
    const int x = get_global_id(0);
    if (x < n) {
        global float *left = f + (x ? x : n) - 1, *right = f + n + (x + 1 == n ? 0 : x + 1);
        const float rightward = *left, leftward = *right;
        *left = mix(leftward, rightward, 0.3f);
        *right = mix(rightward, leftward, 0.3f);
    }
}
