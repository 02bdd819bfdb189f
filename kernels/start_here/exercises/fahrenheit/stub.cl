kernel void fahrenheit(global const float *celsius, global float *result)
{
    // Step 1. Ask which work-item this is. Replace the 0 with a call.
    const int i = 0;

    // Step 2. Read this work-item's own element of celsius. Replace the 0.0f.
    const float c = 0.0f;

    // Step 3. Store 1.8 times c, plus 32, in this work-item's own element of result.
}
