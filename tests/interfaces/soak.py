"""Mixed compiles on 8 threads, a tenth of them bad. Fails if a result changes or memory grows.

usage: soak.py [COMPILES]     (default: 20000)
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llptx
from support import SAMPLES, TRITON, UNSELECTABLE

MOST_GROWTH_MIB = 24

FILES = [*sorted(SAMPLES.glob("*.ll")), TRITON / "vector_add.ll", TRITON / "softmax.ll"]
SETTINGS = [
    {"arch": "sm_80"},
    {"arch": "sm_86", "fast_math": True},
    {"arch": "sm_89", "opt_level": 1, "fma": False, "line_info": True},
    {"arch": "sm_80", "opt_level": 0, "isolated": True},
]
BAD = [
    UNSELECTABLE,
    "define void @f() { oops }",
    "declare void @absent()\ndefine ptx_kernel void @k() { call void @absent()\n ret void }",
    "define i32 @f() { %a = add i32 %a, 1\n ret i32 %a }",
    b"BC\xc0\xde\x35\x14\0\0",
]


def outcome(compiler, job):
    source, settings = job
    try:
        return compiler.compile(source, **SETTINGS[settings]).ptx
    except llptx.CompileError as error:
        return error.diagnostics


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def main(count):
    good, bad = (
        [(source, settings) for source in sources for settings in range(len(SETTINGS))]
        for sources in ([path.read_text() for path in FILES], BAD)
    )
    expected = {job: outcome(llptx.Compiler(), job) for job in good + bad}
    assert all(isinstance(expected[job], str) == (job in good) for job in expected)
    choose, shared = random.Random(1).choice, llptx.Compiler()
    levels = []
    with ThreadPoolExecutor(8) as threads:
        for _ in range(10):
            jobs = [choose(bad if index % 10 == 0 else good) for index in range(count // 10)]
            assert all(threads.map(lambda job: outcome(shared, job) == expected[job], jobs))
            levels.append(resident_mib())
    print(f"{count} compiles; MiB after each tenth:", *(f"{level:.0f}" for level in levels))
    assert max(levels[5:]) - levels[4] < MOST_GROWTH_MIB


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
