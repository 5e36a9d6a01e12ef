"""Writes formats.mat, a small MATLAB 7.3 file laid out as MATLAB does it. Needs h5py.

Each value is 100 frame + 10 row + col, counted from 1. HDF5 holds the axes in reverse.
"""
from pathlib import Path

import h5py
import numpy as np

frame, col, row = np.meshgrid(np.arange(1, 6), np.arange(1, 5), np.arange(1, 4), indexing="ij")
cube = 100 * frame + 10 * row + col
path = Path(__file__).with_suffix(".mat")


def of_class(item, name):
    item.attrs["MATLAB_class"] = np.bytes_(name)
    return item


with h5py.File(path, "w", userblock_size=512) as file:
    result = of_class(file.create_group("result"), "struct")
    of_class(result.create_dataset("cube", data=cube.astype("f4"), compression="gzip"), "single")
    store = file.create_group("#refs#")
    images = [
        of_class(store.create_dataset("abcde"[index], data=image.astype("u2")), "uint16").ref
        for index, image in enumerate(cube)
    ]
    cells = np.array(images, dtype=h5py.ref_dtype).reshape(-1, 1)
    of_class(file.create_dataset("cells", data=cells), "cell")

with open(path, "r+b") as file:
    file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\0\2IM")
