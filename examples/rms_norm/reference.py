"""What the operator should compute. It gets its inputs as float64, and its attributes by name."""

import numpy as np


def rms_norm(x, gamma, epsilon):
    return x / np.sqrt(np.mean(x * x, axis=-1, keepdims=True) + epsilon) * gamma
