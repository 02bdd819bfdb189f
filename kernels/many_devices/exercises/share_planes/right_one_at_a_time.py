import numpy as np


def share_planes(planes, speeds):
    shares = planes * np.array(speeds) / np.sum(speeds)
    sizes = np.zeros(len(speeds), int)
    for _ in range(planes):
        sizes[np.argmax(shares - sizes)] += 1
    return sizes
