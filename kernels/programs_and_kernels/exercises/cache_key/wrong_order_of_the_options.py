# expect: order of the options
def cache_key(source, headers, options, device):
    return repr((source, sorted(headers.items()), sorted(options)))
