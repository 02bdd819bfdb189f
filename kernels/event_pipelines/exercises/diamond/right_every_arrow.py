def diamond(upload, blur, edges, blend):
    events = [upload(wait_for=None)]
    events += [stage(wait_for=events[:1]) for stage in (edges, blur)]
    return blend(wait_for=events)
