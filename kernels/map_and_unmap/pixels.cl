kernel void brighten(global float *pixels, const float amount)
{
    pixels[get_global_id(0)] += amount;
}

// Notes what the device finds in a frame, and leaves the frame as it is.
kernel void look(global const float *pixels, global float *seen)
{
    seen[get_global_id(0)] = pixels[get_global_id(0)];
}
