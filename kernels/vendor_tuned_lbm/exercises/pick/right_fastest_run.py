def pick(variants, is_right, seconds):
    def passes(variant):
        try:
            return is_right(variant)
        except RuntimeError:
            return False

    return min(filter(passes, variants), key=lambda v: min(seconds(v), seconds(v)))
