import re


def numbers(version):
    digits = re.sub(r"(\.0+)+$", "", re.match(r"[\d.]+", version)[0])
    return tuple(map(int, digits.split(".")))


def new_enough(found, minimum):
    return not numbers(found) < numbers(minimum)
