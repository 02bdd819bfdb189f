def round_trip(queue, kernel, x):
    x_d = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, x.nbytes)
    # Make the output buffer, copy in, launch, copy out, and return the array.
    return x_d
