from itertools import zip_longest


def new_enough(found, minimum):
    numbers = (text.partition(" ")[0].split(".") for text in (found, minimum))
    for have, want in zip_longest(*numbers, fillvalue="0"):
        if int(have) != int(want):
            return int(have) > int(want)
    return True
