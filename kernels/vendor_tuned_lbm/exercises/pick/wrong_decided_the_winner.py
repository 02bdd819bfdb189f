# expect: decided the winner
def pick(variants, is_right, seconds):
    times = {}
    for variant in variants:
        try:
            if is_right(variant):
                times[variant] = np.mean([seconds(variant) for _ in range(5)])
        except RuntimeError:
            continue
    return min(times, key=times.get)
