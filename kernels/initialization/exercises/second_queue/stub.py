def second_queue(queue):
    context = cl.Context([queue.device])
    return cl.CommandQueue(context)
