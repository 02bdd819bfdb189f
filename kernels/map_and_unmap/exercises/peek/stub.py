def peek(queue, buffer, start, count):
    return ck.from_device(queue, buffer)[start : start + count]
