def slabs(report, planes, plane_bytes):
    most = report.max_alloc_bytes // plane_bytes
    whole, rest = divmod(planes, most)
    return ([rest] if rest else []) + [most] * whole
