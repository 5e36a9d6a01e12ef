"""Times the peer's side of a case in a process of its own, as ours.lua does ours.
    python spec/bench/peer.py CASE FOLDER"""
import gc
import importlib
import importlib.metadata
import json
import pathlib
import re
import statistics
import sys
import time

import numpy as np

MOST_REPEATS, ENOUGH_SECONDS = 15, 1.5


def memory(field):
    status = pathlib.Path("/proc/self/status").read_text()
    return 1024 * int(re.search(field + r":\s*(\d+)", status)[1])


def measure(name, folder):
    work = importlib.import_module("cases." + name).start(folder)
    gc.collect()
    pathlib.Path("/proc/self/clear_refs").write_text("5")
    before = memory("VmRSS")
    answer = work()
    peak = memory("VmHWM")
    np.save(folder / "peer.npy", np.ascontiguousarray(answer))

    times = []
    while len(times) < MOST_REPEATS and sum(times) < ENOUGH_SECONDS:
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return dict(seconds=statistics.median(times), peak=peak, added=peak - before)


if sys.argv[1] == "--versions":
    names = "numpy", "scikit-learn", "torch"
    print("Peers:", ", ".join(f"{name} {importlib.metadata.version(name)}" for name in names))
elif sys.argv[1] == "--beyond-avx2":
    features = np._core._multiarray_umath.__cpu_dispatch__
    print(*(name for name in features if name.startswith(("AVX512", "X86_V4"))))
else:
    print(json.dumps(measure(sys.argv[1], pathlib.Path(sys.argv[2]))))
