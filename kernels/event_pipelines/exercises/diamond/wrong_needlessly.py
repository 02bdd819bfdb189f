# expect: needlessly
def diamond(upload, blur, edges, blend):
    uploaded = upload()
    blurred = blur(wait_for=[uploaded])
    outlined = edges(wait_for=[blurred])
    return blend(wait_for=[outlined])
