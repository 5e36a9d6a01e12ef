import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.manifold import Isomap

from frames import standardized


def start(folder):
    frames = np.load(folder / "frames.npy")

    def work():
        x = standardized(frames)
        embedding = Isomap(n_neighbors=5, n_components=6).fit_transform(x)
        embedding = (embedding - embedding.mean(0)) / embedding.std(0)
        pls = PLSRegression(6, scale=False, copy=False).fit(x, embedding)
        return pls.coef_.reshape(6, *frames.shape[1:])

    return work
