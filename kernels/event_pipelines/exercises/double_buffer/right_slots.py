def double_buffer(frames, upload, compute, download):
    input_free, output_free = [[], []], [[], []]
    for n in range(frames):
        slot = n % 2
        uploaded = upload(n, input_free[slot])
        input_free[slot] = [compute(n, [uploaded] + output_free[slot])]
        output_free[slot] = [download(n, input_free[slot])]
