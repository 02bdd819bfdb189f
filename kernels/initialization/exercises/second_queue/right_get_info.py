import pyopencl as cl


def second_queue(queue):
    context = queue.get_info(cl.command_queue_info.CONTEXT)
    properties = queue.properties | cl.command_queue_properties.PROFILING_ENABLE
    return cl.CommandQueue(context, queue.device, properties)
