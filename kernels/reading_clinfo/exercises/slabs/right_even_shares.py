import numpy as np


def slabs(report, planes, plane_bytes):
    count = -(-planes // (report.max_alloc_bytes // plane_bytes))
    return np.array([len(part) for part in np.array_split(np.arange(planes), count)])
