"""The peer's side of sngan_case.lua."""
import os
import pathlib
import sys

import numpy as np
import torch

sys.path.append(str(pathlib.Path(__file__).parents[1] / "reference"))
from sngan import Gan  # noqa: E402

STEPS = 25


def start(folder, width):
    def load(name, _shape=None):
        return torch.from_numpy(np.load(folder / f"{name}.npy")).float()

    torch.set_num_threads(int(os.environ["BENCH_THREADS"]))
    frames = load("frames")[:, None]
    low, high = frames.amin((2, 3), keepdim=True), frames.amax((2, 3), keepdim=True)
    frames = 2 * (frames - low) / (high - low) - 1
    gan = Gan(*frames.shape[2:], width, "gmlt", lambda net: net.to(memory_format=torch.channels_last))
    gan.assign(load)
    answer = np.array([gan.step(real[:, None], codes) for real, codes in zip(load("real"), load("codes"))])

    def work():
        for _ in range(STEPS):
            gan.step(frames[torch.randint(len(frames), (5,))], torch.randn(5, 100))
        return answer

    return work
