# expect: add up to
def share_planes(planes, speeds):
    return [round(planes * speed / sum(speeds)) for speed in speeds]
