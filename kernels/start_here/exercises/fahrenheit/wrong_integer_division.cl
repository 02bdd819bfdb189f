// expect: wrong "9 / 5"
kernel void fahrenheit(global const float *celsius, global float *result)
{
    const int i = get_global_id(0);
    result[i] = 9 / 5 * celsius[i] + 32.0f;
}
