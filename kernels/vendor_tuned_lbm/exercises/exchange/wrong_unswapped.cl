// expect: wrong "swap the two"
kernel void exchange(global float *f, const int n)
{
    const int x = get_global_id(0);
    if (x >= n)
        return;
    const int left = (x + n - 1) % n, right = (x + 1) % n;
    float rightward = f[left], leftward = f[n + right];

    const float change = 0.3f * (leftward - rightward); // The collision.
    rightward += change;
    leftward -= change;

    f[left] = rightward;
    f[n + right] = leftward;
}
