def bank_turns(words, banks):
    queues = [0] * banks
    for word in set(words):
        queues[word % banks] += 1
    return max(queues)
