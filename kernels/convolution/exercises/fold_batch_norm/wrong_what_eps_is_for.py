# expect: what eps is for
def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    scale = gamma / np.sqrt(variance)
    return w * scale[:, None, None, None], beta - mean * scale
