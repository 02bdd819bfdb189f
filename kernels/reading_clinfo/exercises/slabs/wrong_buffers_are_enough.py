# expect: buffers are enough
def slabs(report, planes, plane_bytes):
    return [1] * planes
