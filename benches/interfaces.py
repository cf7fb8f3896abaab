"""Times C, libNVVM and Python against the Rust interface, then isolation and the cache.

usage: .toolkit/venv/bin/python benches/interfaces.py     (after scripts/test-interfaces)

The interfaces take turns, and each figure is the median of warm compiles, in milliseconds.
"""

import ctypes
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/interfaces"))

import llptx
from nvvm_client import Program
from support import RELEASE, SAXPY, TRITON

# What libNVVM's interface does by default.
WORDS = ["--arch=sm_80", "--relocatable", "--line-info"]
KEYWORDS: llptx.Options = {"arch": "sm_80", "relocatable": True, "line_info": True}

# Does the work once, and returns its seconds.
Timer = Callable[[], float]

rust_timer = subprocess.Popen(
    RELEASE / "examples/rust-timer", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)


def rust(path: Path, *more: str) -> Timer:
    def once() -> float:
        assert rust_timer.stdout
        print(path, *WORDS, *more, sep="\t", file=rust_timer.stdin, flush=True)
        return float(rust_timer.stdout.readline())

    return once


def timed(work: Callable[[], object]) -> Timer:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return once


class Input(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("bytes", ctypes.c_char_p), ("size", ctypes.c_size_t)]


def through_c(ir: bytes) -> Timer:
    c, pointer, size = ctypes.CDLL(f"{RELEASE}/libllptx.so"), ctypes.c_void_p, ctypes.c_size_t
    for function in c.llptx_compiler_new, c.llptx_options_new, c.llptx_compile:
        function.restype = pointer
    c.llptx_result_ptx.restype = ctypes.c_char_p
    compiler = pointer(c.llptx_compiler_new(None, None, None))
    words = (ctypes.c_char_p * len(WORDS))(*map(str.encode, WORDS))
    options = pointer(c.llptx_options_new(compiler, words, size(len(WORDS)), None))

    def work() -> None:
        given = ctypes.byref(Input(None, ir, len(ir)))
        result = pointer(c.llptx_compile(compiler, given, size(1), options))
        assert c.llptx_result_ptx(result)
        c.llptx_result_free(result)

    return timed(work)


def through_nvvm(ir: bytes) -> Timer:
    library = ctypes.CDLL(f"{RELEASE}/libnvvm.so")

    def work() -> None:
        program = Program(library, ir)
        assert program.compile("-arch=compute_80") == 0 and program.result

    return timed(work)


def compare(path: Path, rounds: int, folder: str) -> None:
    ir = path.read_bytes()
    on_disk: llptx.Options = {**KEYWORDS, "cache_dir": folder}
    ways = {
        "Rust": rust(path),
        "C": through_c(ir),
        "libNVVM": through_nvvm(ir),
        "Python": timed(lambda: llptx.compile(ir, **KEYWORDS).ptx),
        "Rust, isolated": rust(path, "--isolated"),
        "Rust, cache hit": rust(path, "--memory-cache"),
        "Python, hit on disk": timed(lambda: fresh.pop().compile(ir, **on_disk).ptx),
    }
    # Each has found its toolkit and parsed the options, and has an empty memory.
    fresh = [llptx.Compiler() for _ in range(rounds)]
    for compiler in fresh:
        compiler.compile("@v = global i8 0", **on_disk)
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds // 10):
        for name, once in ways.items():
            # The first of a turn finds the processor's caches cold.
            times[name] += [once() for _ in range(10)][2:]
    base = median(times["Rust"])
    print(f"{path.name}, {len(ir)} bytes")
    for name, taken in times.items():
        ms, more = median(taken) * 1e3, (median(taken) - base) * 1e3
        print(f"  {name:20}{ms:9.3f}{more:+9.3f}{more / base / 10:+8.1f}%")


with tempfile.TemporaryDirectory() as cache:
    compare(SAXPY, 300, cache)
    compare(TRITON / "attention.ll", 50, cache)
