# expect: another process
def cache_key(source, headers, options, device):
    return str(hash((source, *options)))
