# expect: cannot overlap
def double_buffer(frames, upload, compute, download):
    computed, downloaded = [], []
    for n in range(frames):
        uploaded = upload(n, wait_for=computed[-1:])
        computed.append(compute(n, wait_for=[uploaded, *downloaded[-2:-1]]))
        downloaded.append(download(n, wait_for=[computed[n]]))
