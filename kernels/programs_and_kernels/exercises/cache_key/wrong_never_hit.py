# expect: never hit
def cache_key(source, headers, options, device):
    return repr((source, sorted(headers.items()), options, device))
