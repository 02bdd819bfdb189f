# expect: is an argument
def bank_turns(words, banks):
    queues = [0] * 32
    for word in set(words):
        queues[word % 32] += 1
    return max(queues)
