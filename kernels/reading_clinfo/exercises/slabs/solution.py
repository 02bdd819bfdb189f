def slabs(report, planes, plane_bytes):
    most = report.max_alloc_bytes // plane_bytes
    return [min(most, planes - first) for first in range(0, planes, most)]
