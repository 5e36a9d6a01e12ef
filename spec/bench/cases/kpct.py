import numpy as np
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem

from frames import scaled_by_extremes


def start(folder):
    frames, tau = np.load(folder / "frames.npy"), np.load(folder / "tau.npy").item()

    def work():
        nystroem = Nystroem(gamma=1 / tau, n_components=512, random_state=1)
        features = nystroem.fit_transform(scaled_by_extremes(frames).T)
        scores = PCA(6, svd_solver="covariance_eigh", copy=False).fit_transform(features)
        return scores.T.reshape(6, *frames.shape[1:])

    return work
