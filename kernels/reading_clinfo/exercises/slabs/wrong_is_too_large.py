# expect: is too large
def slabs(report, planes, plane_bytes):
    count = -(-planes * plane_bytes // report.max_alloc_bytes)
    return [len(part) for part in np.array_split(range(planes), count)]
