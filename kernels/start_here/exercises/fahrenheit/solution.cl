kernel void fahrenheit(global const float *celsius, global float *result)
{
    const int i = get_global_id(0);
    const float c = celsius[i];
    result[i] = 1.8f * c + 32.0f;
}
