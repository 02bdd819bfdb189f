# expect: error
def pick(variants, is_right, seconds):
    times = {}
    for variant in variants:
        try:
            if is_right(variant):
                times[variant] = np.median([seconds(variant) for _ in range(5)])
        except KeyError:
            continue
    return min(times, key=times.get)
