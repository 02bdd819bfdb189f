// expect: compile
kernel void fahrenheit(global const float *celsius, global float *result)
{
    return 1.8f * celsius[get_global_id(0)] + 32.0f;
}
