"""Writes metrics.json: smoothing by SciPy, and the metrics by NumPy."""
import json
from pathlib import Path

import numpy as np
from scipy import ndimage

random = np.random.default_rng(1)
labels = np.zeros((12, 17))
labels[2:5, 2:4] = labels[4, 4:6] = 1
labels[7:11, 10:14] = 300
labels[0, :] = -1
image = (random.normal(size=labels.shape) + 2 * (labels == 1) - 3 * (labels == 300)).round(2)
groups = {"all": labels > 0, "1": labels == 1, "300": labels == 300}


def scores(formula, sound=lambda defect: True):
    return {
        name: formula(image[defect], image[(labels == 0) & sound(defect)])
        for name, defect in groups.items()
    }


def signed_snr(defect, sound):
    return (defect.mean() - sound.mean()) / sound.std()


def lpsd(part, side):
    rows, cols = np.array(part.shape) // side
    blocks = part[: rows * side, : cols * side].reshape(rows, side, cols, side)
    return blocks.std(axis=(1, 3)).mean() / np.ptp(image)


def smoothed(weights):
    blur = lambda values: ndimage.gaussian_filter(values, 1.5, mode="constant")
    return (blur(image * weights) / blur(weights)).round(6).tolist()


reference = {
    "image": image.tolist(),
    "labels": labels.astype(int).tolist(),
    "signed_snr": scores(signed_snr),
    "ring_snr": scores(signed_snr, lambda defect: ndimage.distance_transform_edt(~defect) <= 2.5),
    "left_snr": scores(signed_snr, lambda defect: np.arange(17) < 8),
    "dbs": scores(lambda d, s: (d.mean() - s.mean()) ** 2 / (d.var() + s.var())),
    "deviation": scores(lambda d, s: d.std()),
    "lpsd": {"all": lpsd(image, 3), "1": lpsd(image[:8, :9], 3), "300": lpsd(image[4:, 7:], 3)},
    "smoothed": smoothed(np.ones(labels.shape)),
    "smoothed_sound": smoothed(1.0 * (labels == 0)),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference) + "\n")
