import numpy as np


def start(folder):
    def work():
        paths = sorted((folder / "frames").iterdir())
        stack = np.empty((len(paths), 512, 512), np.float32)
        for frame, path in zip(stack, paths):
            frame[:] = np.loadtxt(path, np.float32, comments=None, delimiter=",")
        return stack

    return work
