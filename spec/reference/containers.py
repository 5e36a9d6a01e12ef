"""Writes the small HDF5 files of the specs, beside this script. Needs h5py.

Each value is 100 frame + 10 row + col, counted from 1, in 5 frames of 3 rows and 4 columns.
"""
import json
from pathlib import Path

import h5py
import numpy as np

frame, row, col = np.meshgrid(np.arange(1, 6), np.arange(1, 4), np.arange(1, 5), indexing="ij")
cube = 100 * frame + 10 * row + col
here = Path(__file__).parent


def with_symbol(dataset, symbol):
    dataset.attrs["Unit"] = json.dumps({"name": "", "quantity": "", "symbol": symbol})


# As pyThermoNDT writes it. The table gives 290 K and a quarter of the index.
with h5py.File(here / "pythermondt.h5", "w") as file:
    indices = cube.transpose(1, 2, 0).astype("u2")
    with_symbol(file.create_dataset("Data/Tdata", data=indices, chunks=(2, 2, 2), compression="gzip"), "a. u.")
    with_symbol(file.create_dataset("MetaData/LookUpTable", data=290 + np.arange(540, dtype="f4") / 4), "K")
    with_symbol(file.create_dataset("MetaData/DomainValues", data=[0.0, 2, 4, 6, 9]), "s")
    file["MetaData/ExcitationSignal"] = [0.0, 1, 1, 0, 0]
    file["GroundTruth/DefectMask"] = np.uint8(255 * (cube[0] == 122))

with h5py.File(here / "arrays.h5", "w", libver="v108") as file:
    file["timed/cube"] = cube.astype(">f2")
    file["timed/cube"].attrs["units"] = np.bytes_("degC")
    file["timed/time"] = np.arange(5) * 40
    file["timed/time"].attrs["units"] = "ms"
    file["spectrum/cube"] = cube.transpose(1, 0, 2).astype("i4")
    with_symbol(file.create_dataset("spectrum/DomainValues", data=np.arange(5) / 10), "Hz")
    for index, image in enumerate(cube):
        file[f"series/frame_{index + 8}"] = image.astype("u2")
    file["channel"] = cube[..., None].astype("u2")
    file["many"] = np.stack([cube, -cube]).astype("i2")
    file.create_dataset("rounded", data=cube + 0.123, scaleoffset=1)
    file.create_dataset("lzf", data=cube.astype("u2"), compression="lzf")
    file.create_dataset("elsewhere", shape=cube.shape, dtype="u1", external=[("other.bin", 0, 60)])
    file["title"] = "words"
    file["scalar"] = 7.5
