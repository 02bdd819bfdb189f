__kernel void fahrenheit(__global const float *celsius, __global float *result)
{
    size_t i = get_global_id(0);
    *(result + i) = celsius[i] * 9 / 5 + 32;
}
