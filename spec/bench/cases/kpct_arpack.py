import numpy as np
from sklearn.decomposition import KernelPCA

from frames import scaled_by_extremes


def start(folder):
    frames, tau = np.load(folder / "frames.npy"), np.load(folder / "tau.npy").item()

    def work():
        kpca = KernelPCA(6, kernel="rbf", gamma=1 / tau, eigen_solver="arpack", tol=1e-4,
                         random_state=1, copy_X=False)
        return kpca.fit_transform(scaled_by_extremes(frames).T).T.reshape(6, *frames.shape[1:])

    return work
