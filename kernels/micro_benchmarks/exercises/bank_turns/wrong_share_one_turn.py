# expect: share one turn
def bank_turns(words, banks):
    queues = [0] * banks
    for word in words:
        queues[word % banks] += 1
    return max(queues)
