"""How each compiler is run, and what is measured of it."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from corpus import Program

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
RELEASE = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
CUDA = Path(os.environ.setdefault("CUDA_HOME", str(PROJECT / ".toolkit/nvidia/cu13")))
LIBDEVICE = CUDA / "nvvm/libdevice/libdevice.10.bc"
os.environ.pop("LLPTX_CACHE_DIR", None)

# By name; empty where the compiler fails, or ptxas refuses its code.
Figures = dict[str, float]

LLPTX_OPTIONS = {"llptx": [], "one thread": ["-split-compile=1"], "-O1": ["-opt=1"]}


def run(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)


@cache
def stock_library() -> Path:
    source, library = HERE / "stock.cpp", RELEASE / "stock-llvm.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        parts = ["nvptx", "passes", "irreader", "linker"]
        llvm = run("llvm-config-22", "--link-static", "--cxxflags", "--ldflags", "--libs", *parts)
        flags = [*llvm.stdout.split(), "-lz", "-lzstd", "-Wl,--gc-sections,--exclude-libs,ALL"]
        build = ["g++", "-O2", "-w", "-fPIC", "-shared", str(source), *flags, "-o", str(library)]
        subprocess.run(build, check=True)
    return library


def stock_flags(program: Program) -> list[str]:
    """What gives stock LLVM's code the meaning that the others' has."""
    flags = ["-nvptx-short-ptr"] if program.name.startswith("triton/") else []
    if "-prec-div=0" in program.options:
        approximate = ["-nvptx-prec-divf32=0", "-nvptx-prec-sqrtf32=0"]
        return [*flags, *approximate, "-nvvm-reflect-add=__CUDA_FTZ=1"]
    return [*flags, "-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-nvvm-reflect-add=__CUDA_PREC_DIV=1"]


def as_library(compiler: str, program: Program, ptx: Path) -> Figures:
    if compiler == "stock":
        library, options = stock_library(), stock_flags(program)
    elif compiler == "libNVVM":
        # Only numba writes libNVVM's own dialect.
        modern = [] if program.name.startswith("numba/") else ["-nvvm-latest"]
        library, options = CUDA / "lib/libnvvm.so.4", program.options + modern
    else:
        library, options = RELEASE / "libnvvm.so", program.options + LLPTX_OPTIONS[compiler]
    timer = [sys.executable, HERE / "timer.py", compiler, library, LIBDEVICE, ptx, program.arch]
    done = run(*timer, *options, *program.files)
    figures: Figures = {} if done.returncode else json.loads(done.stdout)
    return figures


def resources(program: Program, ptx: Path) -> Figures:
    # `, debug` stops ptxas from optimising, so the peers' users delete it.
    ptx.write_text(ptx.read_text().replace(", debug\n", "\n"))
    ptxas = [CUDA / "bin/ptxas", "-v", f"-arch={program.arch}", ptx, "-o", ptx.with_suffix(".o")]
    done = run(*ptxas, *(["-c"] if program.relocatable else []))
    patterns = {"registers": r"Used (\d+) registers", "local": r"(\d+) bytes stack frame"}
    totals = {name: sum(map(int, re.findall(it, done.stderr))) for name, it in patterns.items()}
    return {} if done.returncode else dict(totals)


def as_command(compiler: str, program: Program, ptx: Path) -> Figures:
    stages: list[list[object]]
    if compiler == "stock":
        target = ["-O3", "-mtriple=nvptx64-nvidia-cuda", f"-mcpu={program.arch}", "-mattr=+ptx88"]
        is_single = len(program.files) == 1
        linked = program.files[0] if is_single else "-"
        stages = [] if is_single else [["llvm-link-22", *program.files]]
        stages.append(["llvm-link-22", linked, "--only-needed", "--internalize", LIBDEVICE])
        stages += [["opt-22", *target], ["llc-22", *target, "-fp-contract=fast", "-o", ptx]]
    else:
        options = [f"--arch={program.arch}", "--verify=off", *["-c"] * program.relocatable]
        stages = [[RELEASE / "llptx", *program.files, *options, "-o", ptx]]
    line = " | ".join(shlex.join(map(str, stage)) for stage in stages)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 400:
        start = time.perf_counter()
        if run("bash", "-o", "pipefail", "-c", line).returncode:
            return {}
        times.append((time.perf_counter() - start) * 1e3)
    return {"command": min(times)}
