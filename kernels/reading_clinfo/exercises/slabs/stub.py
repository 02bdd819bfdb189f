def slabs(report, planes, plane_bytes):
    return [planes]
