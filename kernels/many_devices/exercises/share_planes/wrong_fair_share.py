# expect: fair share
def share_planes(planes, speeds):
    sizes = [int(planes * speed / sum(speeds)) for speed in speeds]
    return [*sizes[:-1], planes - sum(sizes[:-1])]
