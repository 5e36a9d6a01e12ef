"""Writes kernel_pca.json with scikit-learn.      python spec/reference/kernel_pca.py"""
import json
import pathlib

import numpy as np
from sklearn.decomposition import KernelPCA

random = np.random.default_rng(1)
x = (random.normal(size=(40, 3)) * [2, 1, 0.5] + 10).round(3)
others = (random.normal(size=(4, 3)) + 10).round(3)
tau = 5.0
kpca = KernelPCA(4, kernel="rbf", gamma=1 / tau, eigen_solver="dense")
arrays = dict(x=x, others=others, scores=kpca.fit_transform(x), eigenvalues=kpca.eigenvalues_,
              transformed=kpca.transform(others))
values = {name: array.round(11).tolist() for name, array in arrays.items()}
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(dict(tau=tau, **values)) + "\n")
