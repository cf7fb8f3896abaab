"""Runs packed launches on a GPU: checks each compiler's results, and times its kernels."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from compare import difference
from driver import Context, Cuda, DriverError
from plans import Image, Module, Plan

FOLDER = Path(__file__).resolve().parent

# The contents of each buffer, after each call.
Results = list[dict[str, bytes]]


@dataclass
class Report:
    problems: list[str] = field(default_factory=list)
    # For each call, the best microseconds of each compiler.
    times: list[dict[str, float]] = field(default_factory=list)


def read(file: str) -> bytes:
    return (FOLDER / file).read_bytes()


def resolve(image: Image, addresses: dict[str, int]) -> bytes:
    data = bytearray(read(image["file"]))
    for pointer in image["pointers"]:
        word = slice(pointer["offset"], pointer["offset"] + 8)
        address = addresses[pointer["buffer"]] + int.from_bytes(data[word], "little")
        data[word] = address.to_bytes(8, "little")
    return bytes(data)


def execute(gpu: Context, plan: Plan, module: Module, rounds: int) -> tuple[Results, list[float]]:
    """Returns the results of the first round, and each call's best time."""
    gpu.load([read(file) for file in module["ptx"]])
    sizes = {buffer["name"]: len(read(buffer["initial"]["file"])) for buffer in plan["buffers"]}
    variables = {buffer["name"] for buffer in plan["buffers"] if buffer["variable"]}
    addresses = {
        name: gpu.variable(name) if name in variables else gpu.allocate(size)
        for name, size in sizes.items()
    }
    results: Results = []
    times: list[list[float]] = [[] for _ in plan["calls"]]
    for _ in range(rounds):
        for buffer in plan["buffers"]:
            gpu.write(addresses[buffer["name"]], resolve(buffer["initial"], addresses))
        for call, samples in zip(plan["calls"], times, strict=True):
            samples.append(gpu.launch(call, resolve(call["parameters"], addresses)))
            if len(samples) == 1:
                results.append({name: gpu.read(addresses[name], sizes[name]) for name in sizes})
    return results, [min(samples) for samples in times]


def differences(plan: Plan, found: Results, wanted: Results) -> Iterator[str]:
    for call, ours, theirs in zip(plan["calls"], found, wanted, strict=True):
        for buffer in plan["buffers"]:
            if text := difference(buffer, ours[buffer["name"]], theirs[buffer["name"]]):
                yield f"after {call['kernel']}, {text}"


def check(plan: Plan, open_context: Callable[[], Context], rounds: int) -> Report:
    """Compares each compiler's results with the simulator's and with the other compilers'."""
    report = Report(times=[{} for _ in plan["calls"]])
    simulated = [{name: read(it) for name, it in c["expected"].items()} for c in plan["calls"]]
    known = {"the simulator": simulated}
    for module in plan["modules"]:
        compiler = module["compiler"]
        try:
            with closing(open_context()) as gpu:
                results, times = execute(gpu, plan, module, rounds)
        except DriverError as error:
            report.problems.append(f"{compiler}: {error}")
            continue
        for other, theirs in known.items():
            if text := next(differences(plan, results, theirs), None):
                report.problems.append(f"{compiler} against {other}: {text}")
        known[compiler] = results
        for row, time in zip(report.times, times, strict=True):
            row[compiler] = time
    return report


def runs_on(arch: str, capability: int) -> bool:
    needed = int(arch.removeprefix("sm_").removesuffix("a"))
    return capability == needed if arch.endswith("a") else capability >= needed


def against_better_peer(report: Report) -> float | None:
    """llptx's time over the faster peer's, for the whole launch."""
    totals = {name: sum(row[name] for row in report.times) for name in report.times[0]}
    ours = totals.pop("llptx", None)
    return ours / min(totals.values()) if ours and totals else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="part of the launches' names")
    parser.add_argument("--rounds", type=int, default=10, help="how often each launch is timed")
    arguments = parser.parse_args()
    try:
        with closing(Cuda()) as gpu:
            capability = gpu.capability()
            print(f"{gpu.name()}, sm_{capability}; times in microseconds")
    except (DriverError, ImportError, RuntimeError) as error:
        sys.exit(f"cannot use a GPU: {error}")
    plans: list[Plan] = json.loads(read("plans.json"))
    reports = []
    for plan in (plan for plan in plans if arguments.filter in plan["name"]):
        if not runs_on(plan["arch"], capability):
            print(f"{plan['name']}: skipped, it needs {plan['arch']}")
            continue
        reports.append(report := check(plan, Cuda, arguments.rounds))
        print(f"{plan['name']}: {'FAILED' if report.problems else 'ok'}", flush=True)
        for problem in report.problems:
            print(f"  {problem}")
        for call, row in zip(plan["calls"], report.times, strict=True):
            print(f"  {call['kernel']:48.48}", *(f"{who} {time:8.1f}" for who, time in row.items()))
    if ratios := [ratio for report in reports if (ratio := against_better_peer(report))]:
        print(f"llptx takes {geometric_mean(ratios):.3f} of the better peer's time")
    failed = sum(bool(report.problems) for report in reports)
    print(f"{len(reports)} launches ran, {failed} failed")
    return 1 if failed or not reports else 0


if __name__ == "__main__":
    sys.exit(main())
