import pyopencl.array


def round_trip(queue, kernel, x):
    given = pyopencl.array.to_device(queue, x)
    result = pyopencl.array.empty_like(given)
    kernel(queue, given.shape, None, given.data, result.data)
    return result.get()
