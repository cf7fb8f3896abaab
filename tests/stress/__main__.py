"""Runs many odd modules through the command.

Each must give PTX that ptxas accepts, or be refused for a cause that llptx names. The others are
saved in target/stress/, and the exit status is 1.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import modules

PROJECT = Path(__file__).resolve().parents[2]
TARGET = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target")
LARGEST_FILE = 150_000
os.environ.setdefault("CUDA_HOME", str(PROJECT / ".toolkit/nvidia/cu13"))


def outcome(done):
    """One of "compiled", "invalid", "refused" and "FAILED", and the cause."""
    if done.returncode == 0:
        return "compiled", ""
    said = [json.loads(line) for line in done.stderr.splitlines() if line.startswith("{")]
    errors = [it for it in said if it["kind"] not in ("warning", "remark")]
    if done.returncode != 1 or not errors:
        return "FAILED", f"exit status {done.returncode}"
    kind, message = errors[0]["kind"], errors[0]["message"]
    if kind == "invalid":
        return "invalid", ""
    if any("inline assembly" in note for note in errors[0]["notes"]):
        return "refused", "ptxas refuses its inline assembly"
    is_named = kind in ("unsupported", "limit") and not message.startswith("LLVM cannot")
    return "refused" if is_named else "FAILED", re.sub(r"`.*?`|\d+", "_", message)[:100]


def attempt(llptx, make, name, seed):
    random = Random(seed)
    module = make(random)
    arch = random.choice(["sm_80", "sm_80", "sm_90a", "sm_100a"])
    flags = [f"-O{random.choice([0, 1, 3, 3])}", f"--arch={arch}", "-c"]
    flags += random.choice([[], [], ["--fast-math"], ["--line-info"], ["--fma=off"]])
    command = ["timeout", "300", llptx, "-", *flags, "--verify=on", "--diagnostics=json"]
    done = subprocess.run(
        [*command, "-o", os.devnull], input=module, capture_output=True, check=False
    )
    done.stderr = done.stderr.decode(errors="replace")
    verdict, cause = outcome(done)
    if verdict == "FAILED":
        saved = TARGET / "stress" / f"{name}-{seed}.ll"
        saved.parent.mkdir(exist_ok=True)
        saved.write_bytes(module)
        print(saved, *flags, f"# {cause}", flush=True)
    return verdict, cause


def main():
    parser = argparse.ArgumentParser(prog="python3 tests/stress", description=__doc__)
    parser.add_argument("kind", choices=["generated", "mutated"])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--corpus", type=Path, nargs="+", default=[PROJECT / "benches/corpus"])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--llptx", type=Path, default=TARGET / "release/llptx")
    given = parser.parse_args()
    files = sorted(file for folder in given.corpus for file in folder.rglob("*.ll"))
    # numba's later modules are small helpers, and would crowd out the kernels.
    files = [it for it in files if not re.search(r"\.[1-9]\d*\.ll$", it.name)]
    files = [it for it in files if it.stat().st_size <= LARGEST_FILE]
    make = modules.generated if given.kind == "generated" else partial(modules.mutated, files=files)
    with ThreadPoolExecutor(given.jobs) as pool:
        seeds = range(given.seed, given.seed + given.count)
        tally = Counter(pool.map(partial(attempt, given.llptx, make, given.kind), seeds))
    for (verdict, cause), count in sorted(tally.items()):
        print(f"{count:6} {verdict} {cause}")
    sys.exit(any(verdict == "FAILED" for verdict, _ in tally))


main()
