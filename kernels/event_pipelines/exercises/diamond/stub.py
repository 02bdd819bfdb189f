def diamond(upload, blur, edges, blend):
    uploaded = upload()
    blurred = blur(wait_for=[])
    outlined = edges(wait_for=[])
    return blend(wait_for=[])
