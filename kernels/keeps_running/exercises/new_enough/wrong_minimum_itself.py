# expect: minimum itself
def new_enough(found, minimum):
    have, want = ([int(n) for n in text.split()[0].split(".")] for text in (found, minimum))
    return have > want
