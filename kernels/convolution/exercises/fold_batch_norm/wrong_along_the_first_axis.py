# expect: along the first axis
def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    scale = gamma / np.sqrt(variance + eps)
    return w * scale, beta - mean * scale
