def diamond(upload, blur, edges, blend):
    picture = (upload(),)
    return blend((blur(picture), edges(picture)))
