// expect: race
kernel void fahrenheit(global const float *celsius, global float *result)
{
    const int i = 0;
    result[i] = 1.8f * celsius[i] + 32.0f;
}
