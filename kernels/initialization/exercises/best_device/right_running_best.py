def best_device(platforms, measure):
    best, top = None, float("-inf")
    for device in (d for platform in platforms for d in platform.get_devices()):
        if not device.compiler_available or not device.image_support:
            continue
        if device.max_work_group_size >= 256 and (speed := measure(device)) > top:
            best, top = device, speed
    return best
