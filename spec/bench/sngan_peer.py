"""The peer's side of sngan_case.lua."""
import os
import pathlib
import sys

import numpy as np
import torch

sys.path.append(str(pathlib.Path(__file__).parents[1] / "reference"))
from sngan import Gan  # noqa: E402

STEPS = 25


def load(folder, name, dtype):
    return torch.from_numpy(np.load(folder / f"{name}.npy")).float().to(dtype)


def new_model(folder, width, dtype):
    size = np.load(folder / "real.npy", mmap_mode="r").shape[2:]
    gan = Gan(*size, width, "gmlt", lambda net: net.to(dtype, memory_format=torch.channels_last))
    gan.assign(lambda name, _shape: load(folder, name, dtype))
    return gan


def losses_in_float64(folder, width):
    """What is compared, since in float32 PyTorch strays further from this than we do."""
    path = folder / "losses.npy"
    if not path.exists():
        gan = new_model(folder, width, torch.float64)
        batches = zip(load(folder, "real", torch.float64), load(folder, "codes", torch.float64))
        np.save(path, [gan.step(real[:, None], codes) for real, codes in batches])
    return np.load(path)


def start(folder, width):
    torch.set_num_threads(int(os.environ["BENCH_THREADS"]))
    answer, gan = losses_in_float64(folder, width), new_model(folder, width, torch.float32)
    frames = load(folder, "frames", torch.float32)[:, None]
    low, high = frames.amin((2, 3), keepdim=True), frames.amax((2, 3), keepdim=True)
    frames = 2 * (frames - low) / (high - low) - 1

    def work():
        for _ in range(STEPS):
            gan.step(frames[torch.randint(len(frames), (5,))], torch.randn(5, 100))
        return answer

    return work
