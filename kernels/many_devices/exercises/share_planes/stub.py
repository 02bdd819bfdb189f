def share_planes(planes, speeds):
    return [planes // len(speeds)] * len(speeds)
