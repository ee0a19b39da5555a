"""What the operator should compute. It gets its inputs as float64, and its attributes by name."""

import numpy as np


def linear(x, w, bias, relu):
    y = x @ w + bias
    return np.maximum(y, 0) if relu else y
