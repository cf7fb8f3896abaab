"""Times verification, reports, packaging and builds, and llptx's own share of a verified compile.

usage: .toolkit/venv/bin/python benches/toolkit.py     (after scripts/test-interfaces)

The jobs take turns, and each figure is a median, in milliseconds.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/interfaces"))

import llptx
from support import LLPTX, PTXAS, SAMPLES, SAXPY

ROUNDS = 40


def command(*words: str | Path) -> Callable[[], object]:
    return lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def ours(*words: str) -> Callable[[], object]:
    return command(LLPTX, SAXPY, "--arch=sm_80", "-o", "out", *words)


def measure() -> dict[str, float]:
    ir, samples = SAXPY.read_text(), sorted(SAMPLES.glob("*.ll"))
    Path("k.ptx").write_text(llptx.compile(ir, arch="sm_80").ptx)
    jobs: dict[str, Callable[[], object]] = {
        "ptxas alone": command(PTXAS["13"], "-arch=sm_80", "k.ptx", "-o", "out"),
        "library, not verified": lambda: llptx.compile(ir, arch="sm_80"),
        "library, verified": lambda: llptx.compile(ir, arch="sm_80", verify=True),
        "--verify=off": ours("--verify=off"),
        "--verify=on": ours("--verify=on"),
        "llptx verify": command(LLPTX, "verify", "k.ptx"),
        "--report": ours("--report"),
        "--remarks --verify=off": ours("--remarks", "--verify=off"),
        "--emit cubin": ours("--emit=cubin"),
        "--emit fatbin, 3 GPUs": ours("--emit=fatbin", "--arch=sm_90,sm_120"),
        "the same, one thread": ours("--emit=fatbin", "--arch=sm_90,sm_120", "--threads=1"),
        "--emit object": ours("--emit=object"),
        f"--out-dir, {len(samples)} files": command(LLPTX, *samples, "--arch=sm_80", "--out-dir=."),
    }
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - start) * 1e3)
    return {name: median(taken) for name, taken in times.items()}


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    ms = measure()
ptxas = ms["ptxas alone"]
ms["own share, library"] = ms["library, verified"] - ms["library, not verified"] - ptxas
ms["own share, command"] = ms["--verify=on"] - ms["--verify=off"] - ptxas
for name, figure in ms.items():
    print(f"{name:26}{figure:8.2f}")
