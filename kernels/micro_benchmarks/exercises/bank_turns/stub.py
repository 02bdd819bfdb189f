def bank_turns(words, banks):
    return 1
