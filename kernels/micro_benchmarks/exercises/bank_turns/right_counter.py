from collections import Counter


def bank_turns(words, banks):
    return Counter(word % banks for word in dict.fromkeys(words)).most_common(1)[0][1]
