"""Writes physics.json: a finite defect by another scheme than ours, and NumPy's standard methods.

    python spec/reference/physics.py
"""
import json
import pathlib

import numpy as np
from scipy import stats


def square_defect():
    """Explicit differences on evenly spaced nodes, the top one in the surface, for a quarter of a
    CFRP plate 24 mm square and 2.4 mm thick. An 8 mm square of 0.001 m2K/W lies 0.82 mm deep."""
    k, lateral, capacity, pixel, dz, fps, steps = 0.7, 3.6, 1.4, 0.5, 0.04, 30, 50
    heights = np.r_[dz / 2, np.full(59, dz), dz / 2][:, None, None]
    links = np.full((60, 24, 24), k / dz)
    links[20, :8, :8] = 1 / (dz / k + 1.0)
    rise = np.zeros((61, 24, 24))
    rise[0] = 15 * np.sqrt(k * capacity * np.pi / fps) / (capacity * dz / 2)
    profiles = []
    for _ in range(60):
        for _ in range(steps):
            flux = np.pad(links * np.diff(rise, axis=0), ((1, 1), (0, 0), (0, 0)))
            edged = np.pad(rise, ((0, 0), (1, 1), (1, 1)), mode="edge")
            around = edged[:, 2:, 1:-1] + edged[:, :-2, 1:-1] + edged[:, 1:-1, 2:] + edged[:, 1:-1, :-2]
            gain = np.diff(flux, axis=0) / heights + lateral * (around - 4 * rise) / pixel**2
            rise += gain / (capacity * fps * steps)
        profiles.append(rise[0, 0].copy())
    frames = [3, 15, 30, 60]
    return {"frames": frames, "profiles": [profiles[frame - 1].round(5).tolist() for frame in frames]}


def standard_methods():
    """Three noisy curves of 24 frames at 10 Hz. The last dips below 0."""
    times = np.arange(1, 25) / 10
    noise = np.random.default_rng(1).normal(size=(24, 3))
    curves = np.array([3, 1, 0.4]) / np.sqrt(times)[:, None] + noise * [0.05, 0.05, 0.3]
    curves = curves.round(3)
    assert (curves[:, 2] <= 0).sum() >= 2
    spectrum = np.fft.fft(curves, axis=0)[1:4] / len(times)
    fits = [np.polyfit(np.log(times[y > 0]), np.log(y[y > 0]), 3)[::-1] for y in curves.T]
    return {
        "curves": curves.tolist(),
        "tsr": np.transpose(fits).tolist(),
        "phase": np.angle(spectrum).tolist(),
        "amplitude": np.abs(spectrum).tolist(),
        "moments": [(stats.moment(curves, n) / curves.std(axis=0) ** n).tolist() for n in (3, 4, 5)],
    }


values = {"square_defect": square_defect(), "standard": standard_methods()}
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
