def double_buffer(frames, upload, compute, download):
    computed, downloaded = [], []
    for n in range(frames):
        uploaded = upload(n, wait_for=[])
        computed.append(compute(n, wait_for=[uploaded]))
        downloaded.append(download(n, wait_for=[computed[n]]))
