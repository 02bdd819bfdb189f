import math

import numpy as np


def fold_batch_norm(w, gamma, beta, mean, variance, eps):
    weights, bias = np.array(w, np.float32), []
    for f in range(len(w)):
        deviation = math.sqrt(variance[f] + eps)
        weights[f] *= gamma[f] / deviation
        bias.append(beta[f] - gamma[f] * mean[f] / deviation)
    return weights, bias
