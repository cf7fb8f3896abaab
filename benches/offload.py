#!/usr/bin/env python3
"""Times llptx on OpenMP and OpenCL modules, against llvm-link, opt and llc.

Whole processes are timed, without ptxas. The stock tools link the same libraries: llptx's runtimes,
libclc and libdevice. They run one after another, in their quickest form, and a module counts only
if they compile it. Run `cargo build --release` first.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target" / "release"
PROGRAMS = ROOT / "tests" / "offload"
LIBCLC = Path(os.environ.get("LLPTX_LIBCLC", "/usr/lib/clc/nvptx64--nvidiacl.bc"))
CUDA_HOME = Path(os.environ.get("CUDA_HOME", ROOT / ".toolkit" / "nvidia" / "cu13"))
LIBDEVICE = CUDA_HOME / "nvvm" / "libdevice" / "libdevice.10.bc"
TOOLS = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())

RAW = "--cuda-feature=+ptx80 -O3 -Xclang -disable-llvm-passes -S -emit-llvm -w"
OPENMP = (
    "-fopenmp -fopenmp-targets=nvptx64-nvidia-cuda -nogpulib --offload-device-only"
    " -Xopenmp-target -march=sm_80"
)
OPENCL = "--target=nvptx64-nvidia-nvcl -march=sm_80 -cl-std=CL2.0 -Xclang -cl-ext=+all"
GLUE = (
    "--target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx80 -nogpulib"
    " -std=gnu23 -O2 -ffreestanding -emit-llvm -c"
)
SOURCES = {
    OPENMP: [
        f"openmp/{name}.c" for name in ["saxpy", "reduction", "generic", "globals", "math", "sync"]
    ],
    OPENCL: [
        "opencl/compared/data.cl",
        "opencl/compared/math.cl",
        "opencl/checked/collectives.cl",
        "opencl/checked/memory.cl",
        "opencl/images.cl",
        "opencl/launches.cl",
        "opencl/pipes.cl",
    ],
}

Command = Sequence[str | Path]


def clang(flags: str, source: Path, output: Path) -> Path:
    subprocess.run([TOOLS / "clang", *flags.split(), source, "-o", output], check=True)
    return output


def runtime(name: str) -> Path:
    """The bitcode that the latest build made of a folder of runtime/."""
    return max(RELEASE.glob(f"build/llptx-*/out/{name}.bc"), key=lambda file: file.stat().st_mtime)


def milliseconds(commands: Sequence[Command], runs: int) -> float | None:
    """The least time that the commands take together, or None if one fails."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        for command in commands:
            if subprocess.run(command, stderr=subprocess.DEVNULL, check=False).returncode != 0:
                return None
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def stock(module: Path, libraries: Sequence[Path], folder: Path) -> list[Command]:
    linked, optimised = folder / "linked.bc", folder / "optimised.bc"
    target = ["-O3", "-mcpu=sm_80", "-mattr=+ptx80"]
    return [
        [TOOLS / "llvm-link", module, "--only-needed", "--internalize", *libraries, "-o", linked],
        [TOOLS / "opt", *target, linked, "-o", optimised],
        [TOOLS / "llc", *target, optimised, "-o", folder / "stock.ptx"],
    ]


def race(modules: Sequence[Path], runs: int, folder: Path) -> dict[str, list[float]]:
    """Prints a line for each module, and returns the ratios of each kind."""
    glue = clang(GLUE, ROOT / "benches" / "openmp_glue.c", folder / "glue.bc")
    openmp = folder / "openmp.bc"
    subprocess.run([TOOLS / "llvm-link", runtime("openmp"), glue, "-o", openmp], check=True)
    libraries = {"OpenMP": [openmp, LIBDEVICE], "OpenCL": [runtime("opencl"), LIBCLC, LIBDEVICE]}
    ratios: dict[str, list[float]] = {kind: [] for kind in libraries}
    for module in modules:
        kind = "OpenMP" if '"openmp-device"' in module.read_text() else "OpenCL"
        options = ["--arch=sm_80", "--verify=off", "-c", "-o", str(folder / "llptx.ptx")]
        if "__enqueue_kernel" not in module.read_text():
            options.remove("-c")
        ours = milliseconds([[RELEASE / "llptx", module, *options]], runs)
        if ours is None:
            sys.exit(f"llptx fails on {module}")
        theirs = milliseconds(stock(module, libraries[kind], folder), runs)
        versus = "stock fails"
        if theirs is not None:
            ratios[kind].append(theirs / ours)
            versus = f"stock {theirs:7.1f} ms {theirs / ours:6.2f}x"
        print(f"{kind} {module.stem:20} llptx {ours:7.1f} ms   {versus}")
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", type=Path, help="IR text; by default, the tests'")
    parser.add_argument("--runs", type=int, default=7, help="how often each is timed")
    arguments = parser.parse_args()
    os.environ["CUDA_HOME"] = str(CUDA_HOME)
    os.environ.pop("LLPTX_CACHE_DIR", None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        modules = arguments.modules or [
            clang(f"{flags} {RAW}", PROGRAMS / name, folder / f"{name.replace('/', '-')}.ll")
            for flags, names in SOURCES.items()
            for name in names
        ]
        for kind, ratios in race(modules, arguments.runs, folder).items():
            if ratios:
                print(f"{kind}: {geometric_mean(ratios):.2f}x over {len(ratios)} modules")


if __name__ == "__main__":
    main()
