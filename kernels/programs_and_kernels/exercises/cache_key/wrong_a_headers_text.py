# expect: a header's text
def cache_key(source, headers, options, device):
    return repr((source, sorted(headers), options))
