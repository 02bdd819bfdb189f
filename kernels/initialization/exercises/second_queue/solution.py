def second_queue(queue):
    profiling = cl.command_queue_properties.PROFILING_ENABLE
    return cl.CommandQueue(queue.context, queue.device, properties=profiling)
