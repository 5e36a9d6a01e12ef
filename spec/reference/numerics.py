"""Writes numerics.json: small inputs, and what scikit-learn, SciPy and NumPy make of them."""
import json
import pathlib
import warnings

import numpy as np
import sklearn
from scipy.sparse.csgraph import shortest_path
from scipy.stats import gaussian_kde
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.manifold import TSNE, Isomap
from sklearn.neighbors import kneighbors_graph

warnings.filterwarnings("ignore", module="sklearn.manifold")  # one graph is disconnected on purpose
warnings.filterwarnings("ignore", module="scipy.sparse")
random = np.random.default_rng(1)


def normal(*shape):
    return random.normal(size=shape).round(2)


def pls(X, Y, components):
    return PLSRegression(components, scale=False, tol=1e-20, max_iter=5000).fit(X, Y)


def isomap(X, neighbors, components):
    model = Isomap(n_neighbors=neighbors, n_components=components, eigen_solver="dense").fit(X)
    return {"embedding": model.embedding_, "eigenvalues": model.kernel_pca_.eigenvalues_}


def table(samples, features):
    X, Y, other = normal(samples, features) + 5, normal(samples, 3), normal(2, features)
    pca, regression = PCA(3, svd_solver="full").fit(X), pls(X, Y, 4)
    return {
        "X": X, "Y": Y, "other": other,
        "pca": {
            "scores": pca.transform(X), "components": pca.components_,
            "eigenvalues": pca.explained_variance_ * (samples - 1) / samples,
            "explained": pca.explained_variance_ratio_, "other": pca.transform(other),
        },
        "plsr": {"coefficients": regression.coef_.T, "other": regression.predict(other)},
        "isomap": isomap(X, 4, 3),
    }


def islands():
    X = normal(15, 2) + 20 * np.repeat([[0, 0], [1, 0], [0, 2]], 5, axis=0)
    geodesic = shortest_path(kneighbors_graph(X, 6, mode="distance"), directed=False)
    divergences = [TSNE(perplexity=4, method="exact", init="random", random_state=seed)
                   .fit(X).kl_divergence_ for seed in range(9)]
    return {"X": X, "isomap": isomap(X, 3, 2), "geodesic": geodesic,
            "divergence": np.median(divergences)}


def recording():
    frames = np.round(1000 + 100 * normal(10, 5, 6).cumsum(axis=0))
    X = frames.reshape(10, -1)

    def scaled(tail):
        low, high = np.percentile(X, [tail, 100 - tail], axis=1, keepdims=True)
        unit = (X - low) / (high - low)
        return unit - unit.mean(axis=0)

    def standardised(values, axis):
        return (values - values.mean(axis, keepdims=True)) / values.std(axis, keepdims=True)

    forms = {"frame": standardised(X, 1), "pixel": standardised(X, 0),
             "minmax": scaled(0), "percentile": scaled(0.1)}
    targets = standardised(isomap(forms["frame"], 3, 2)["embedding"], 0)
    return {
        "frames": frames,
        "pct": {name: PCA(2, svd_solver="full").fit_transform(form.T).T
                for name, form in forms.items()},
        "mlt": {"pls": pls(forms["frame"], targets, 2).coef_,
                "ols": LinearRegression().fit(forms["frame"], targets).coef_},
    }


def density():
    values = normal(20)
    bandwidth = values.std() * len(values) ** -0.2
    estimate = gaussian_kde(values, bandwidth / values.std(ddof=1))
    return {"values": values, "density": estimate(np.linspace(-3, 3, 13))}


def rounded(array):
    return np.vectorize(lambda x: float(f"{x:.13g}"))(array).tolist()


cases = {"sklearn": sklearn.__version__, "tall": table(16, 5), "wide": table(9, 20),
         "islands": islands(), "recording": recording(), "kde": density()}
text = json.dumps(cases, default=rounded, separators=(",", ":"))
pathlib.Path(__file__).with_suffix(".json").write_text(text + "\n")
