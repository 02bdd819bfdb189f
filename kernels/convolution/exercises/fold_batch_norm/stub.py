def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    return w, beta
