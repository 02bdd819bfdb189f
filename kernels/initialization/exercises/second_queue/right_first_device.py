from pyopencl import CommandQueue, command_queue_properties


def second_queue(queue):
    return CommandQueue(queue.context, properties=command_queue_properties.PROFILING_ENABLE)
