kernel void fahrenheit(global float *in, global float *out)
{
    const uint i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    out[i] = fma(in[i] + 40.0f, 1.8f, -40.0f);
}
