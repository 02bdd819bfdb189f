# expect: before blur has finished
def diamond(upload, blur, edges, blend):
    uploaded = upload()
    blurred = blur(wait_for=[uploaded])
    outlined = edges(wait_for=[uploaded])
    return blend(wait_for=[outlined])
