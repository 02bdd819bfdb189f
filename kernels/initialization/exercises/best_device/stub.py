def best_device(platforms, measure):
    return platforms[0].get_devices()[0]
