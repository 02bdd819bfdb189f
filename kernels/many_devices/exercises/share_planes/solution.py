def share_planes(planes, speeds):
    ends = np.floor(planes * np.cumsum(speeds) / sum(speeds) + 0.5).astype(int)
    return np.diff(ends, prepend=0).tolist()
