def double_buffer(frames, upload, compute, download):
    up = {n: upload(n) for n in range(min(frames, 2))}
    down = {}
    for n in range(frames):
        computed = compute(n, wait_for=[up[n], down[n - 2]] if n >= 2 else [up[n]])
        if n + 2 < frames:
            up[n + 2] = upload(n + 2, wait_for=[computed])
        down[n] = download(n, wait_for=[computed])
