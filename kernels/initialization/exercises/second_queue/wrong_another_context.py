# expect: another context
def second_queue(queue):
    profiling = cl.command_queue_properties.PROFILING_ENABLE
    return cl.CommandQueue(cl.Context([queue.device]), queue.device, properties=profiling)
