"""The peers' normalisations, in float32. Both give [frames, pixels]."""
import numpy as np
import sklearn

sklearn.set_config(assume_finite=True)


def standardized(frames):
    x = frames.reshape(len(frames), -1)
    x = x - x.mean(1, keepdims=True)
    x /= np.sqrt(np.einsum("ij,ij->i", x, x) / x.shape[1])[:, None]
    return x


def scaled_by_extremes(frames):
    x = frames.reshape(len(frames), -1)
    x = x - x.min(1, keepdims=True)
    x /= x.max(1, keepdims=True)
    x -= x.mean(0)
    return x
