import pyopencl as cl


def cache_key(source, headers, options, device):
    parts = [device.get_info(cl.device_info.NAME), device.get_info(cl.device_info.DRIVER_VERSION)]
    parts += [source, " ".join(options)]
    for name in sorted(headers):
        parts += [name, headers[name]]
    return "".join(f"{len(part)}:{part}" for part in parts)
