import numpy as np
from sklearn.decomposition import PCA

from frames import standardized


def start(folder):
    frames = np.load(folder / "frames.npy")

    def work():
        pca = PCA(6, svd_solver="covariance_eigh", copy=False)
        return pca.fit_transform(standardized(frames).T).T.reshape(6, *frames.shape[1:])

    return work
