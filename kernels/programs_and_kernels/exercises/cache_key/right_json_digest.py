import hashlib
import json


def cache_key(source, headers, options, device):
    parts = [source, headers, options, device.platform.name, device.name, device.driver_version]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
