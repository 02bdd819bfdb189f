import numpy as np


def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    scale = gamma * (variance + eps) ** -0.5
    return [np.einsum("fcrs,f->fcrs", w, scale), beta - scale * mean]
