# expect: the driver
def cache_key(source, headers, options, device):
    return repr((source, headers, options, device.name))
