def cache_key(source, headers, options, device):
    return source
