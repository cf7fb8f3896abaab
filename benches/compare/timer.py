"""Times one compiler's library on one program, in a process of its own.

usage: timer.py COMPILER LIBRARY LIBDEVICE PTX ARCH [-OPTION | MODULE]...
"""

import ctypes
import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests/differential"))

import nvvm

MOST_RUNS = 9
ENOUGH_SECONDS = 0.4


def stock(
    library: ctypes.CDLL, modules: Sequence[bytes], arch: str, flags: Sequence[str]
) -> Callable[[], bytes]:
    words = [b"llc", *map(str.encode, flags)]
    library.stock_start(arch.encode(), len(words), (ctypes.c_char_p * len(words))(*words))
    library.stock_compile.restype = ctypes.c_char_p
    texts = (ctypes.c_char_p * len(modules))(*modules)
    sizes = (ctypes.c_size_t * len(modules))(*map(len, modules))
    return lambda: library.stock_compile(len(modules), texts, sizes)


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(compiler: str, path: str, math: str, ptx: str, arch: str, *words: str) -> None:
    options = [word for word in words if word.startswith("-")]
    modules = [nvvm.read_for_nvidia(Path(word), options) for word in words if word not in options]
    libdevice, before, start = Path(math).read_bytes(), peak_megabytes(), time.perf_counter()
    library = ctypes.CDLL(path)

    def through_nvvm() -> bytes:
        target = arch.replace("sm_", "-arch=compute_")
        return nvvm.compile_modules(library, modules, libdevice, [target, *options])

    is_stock = compiler == "stock"
    once = stock(library, [*modules, libdevice], arch, options) if is_stock else through_nvvm
    code = once()
    first, peak = time.perf_counter() - start, peak_megabytes() - before
    Path(ptx).write_bytes(code)

    walls: list[float] = []
    cpus = []
    while len(walls) < MOST_RUNS and sum(walls) < ENOUGH_SECONDS:
        wall, cpu = time.perf_counter(), time.process_time()
        once()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    times = {"first": first * 1e3, "wall": min(walls) * 1e3, "cpu": min(cpus) * 1e3}
    print(json.dumps({**times, "peak": peak}))


if __name__ == "__main__":
    main(*sys.argv[1:])
