def bank_turns(words, banks):
    waiting, turns = set(words), 0
    while waiting:
        waiting -= set({word % banks: word for word in waiting}.values())
        turns += 1
    return turns
