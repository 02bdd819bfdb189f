// Each work-item posts a value in global memory, then collects its neighbour's.
kernel void handover(global const float *x, global float *mailbox, global float *y)
{
    const size_t me = get_global_id(0), neighbour = me ^ 1;
    mailbox[me] = 2.0f * x[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[me] = mailbox[neighbour];
}

// lint: expect fence
