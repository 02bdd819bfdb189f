# expect: the mean is scaled too
def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    scale = gamma / np.sqrt(variance + eps)
    return w * scale[:, None, None, None], beta - mean
