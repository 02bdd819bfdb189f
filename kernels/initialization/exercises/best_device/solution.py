def best_device(platforms, measure):
    devices = [d for platform in platforms for d in platform.get_devices()]
    fit = [
        d
        for d in devices
        if d.compiler_available and d.image_support and d.max_work_group_size >= 256
    ]
    return max(fit, key=measure, default=None)
