def new_enough(found, minimum):
    have, want = ([int(n) for n in text.split()[0].split(".")] for text in (found, minimum))
    return have + [0] * len(want) >= want + [0] * len(have)
