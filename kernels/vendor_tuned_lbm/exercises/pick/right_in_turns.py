import statistics
from contextlib import suppress


def pick(variants, is_right, seconds):
    runs = {}
    for variant in variants:
        with suppress(RuntimeError):
            if is_right(variant):
                runs[variant] = []
    for _ in range(3):
        for variant, times in runs.items():
            times.append(seconds(variant))
    return sorted(runs, key=lambda variant: statistics.median(runs[variant]))[0]
