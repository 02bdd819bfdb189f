def pick(variants, is_right, seconds):
    return min(variants, key=seconds)
