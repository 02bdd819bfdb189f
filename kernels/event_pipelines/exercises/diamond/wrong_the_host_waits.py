# expect: The host waits
def diamond(upload, blur, edges, blend):
    uploaded = upload()
    blurred = blur(wait_for=[uploaded.wait()])
    outlined = edges(wait_for=[])
    return blend(wait_for=[])
