def share_planes(planes, speeds):
    shares = [planes * speed / sum(speeds) for speed in speeds]
    sizes = [int(share) for share in shares]
    neediest = sorted(range(len(sizes)), key=lambda k: sizes[k] - shares[k])
    for k in neediest[: planes - sum(sizes)]:
        sizes[k] += 1
    return sizes
