# expect: planes in all
def slabs(report, planes, plane_bytes):
    most = report.max_alloc_bytes // plane_bytes
    return [most] * (planes // most)
