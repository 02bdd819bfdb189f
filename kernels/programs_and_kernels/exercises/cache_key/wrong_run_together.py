# expect: run together
def cache_key(source, headers, options, device):
    return repr((source, sorted(headers.items()), options)) + device.name + device.driver_version
