import pyopencl as cl


def best_device(platforms, measure):
    info, speeds = cl.device_info, {}
    for platform in platforms:
        for device in platform.get_devices(device_type=cl.device_type.ALL):
            needs = info.AVAILABLE, info.COMPILER_AVAILABLE, info.IMAGE_SUPPORT
            if all(map(device.get_info, needs)) and device.get_info(info.MAX_WORK_GROUP_SIZE) > 255:
                speeds[device] = measure(device)
    return max(speeds, key=speeds.get) if speeds else None
