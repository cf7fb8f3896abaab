"""Compares llptx with stock LLVM and libNVVM: compile time, memory, registers and local memory.

Run `scripts/setup` and `cargo build --release --workspace` first. docs/performance.md has the method.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import chart
import corpus
from contenders import LLPTX_OPTIONS, PROJECT, Figures, as_command, as_library, resources

PEERS = ["stock", "libNVVM"]
COMPILERS = [*LLPTX_OPTIONS, *PEERS]

# By program, then by compiler.
Results = dict[str, dict[str, Figures]]


def measure(program: corpus.Program, ptx: Path) -> dict[str, Figures]:
    row: dict[str, Figures] = {}
    for compiler in COMPILERS:
        times = as_library(compiler, program, ptx)
        costs = times and resources(program, ptx)
        row[compiler] = costs and times | costs
    for compiler in "llptx", "stock":
        if row[compiler]:
            row[compiler] |= as_command(compiler, program, ptx)
    return row


def ratios(results: Results, figure: str, ours: str, peers: Sequence[str]) -> dict[str, float]:
    """For each program, our figure over the least of the peers that have one."""
    found = {}
    for name, row in results.items():
        least = min((row[peer][figure] for peer in peers if figure in row[peer]), default=0)
        if least:
            found[name] = row[ours][figure] / least
    return found


def speeds(results: Results, figure: str, ours: str, peers: Sequence[str]) -> dict[str, float]:
    return {name: 1 / ratio for name, ratio in ratios(results, figure, ours, peers).items()}


def summarise(results: Results) -> None:
    speed = {
        "the faster peer": speeds(results, "wall", "llptx", PEERS),
        "libNVVM": speeds(results, "wall", "llptx", ["libNVVM"]),
        "stock": speeds(results, "wall", "llptx", ["stock"]),
        "stock, by CPU time": speeds(results, "cpu", "llptx", ["stock"]),
        "the faster peer, on one thread": speeds(results, "wall", "one thread", PEERS),
        "the faster peer, at -O1": speeds(results, "wall", "-O1", PEERS),
        "llvm-link, opt and llc": speeds(results, "command", "llptx", ["stock"]),
        "libNVVM, in a first compile": speeds(results, "first", "llptx", ["libNVVM"]),
    }
    cost = {
        "registers, of stock's": ratios(results, "registers", "llptx", ["stock"]),
        "registers, of libNVVM's": ratios(results, "registers", "llptx", ["libNVVM"]),
        "registers at -O1, of -O3's": ratios(results, "registers", "-O1", ["llptx"]),
        "peak memory on one thread, of stock's": ratios(results, "peak", "one thread", ["stock"]),
    }
    print(f"\n{'':48}{'mean':>6}{'worst':>7}  programs")
    for prefix, lines, worst in ("speed against ", speed, min), ("", cost, max):
        for title, each in lines.items():
            if values := list(each.values()):
                mean = geometric_mean(values)
                print(f"{prefix + title:48}{mean:6.2f}{worst(values):7.2f}{len(values):10}")
    for name, row in results.items():
        local, others = row["llptx"]["local"], [row[peer]["local"] for peer in PEERS if row[peer]]
        if others and local > min(others):
            print(f"{name} has {local} bytes of local memory, and the better peer {min(others)}")


def growth(ptx: Path) -> None:
    print(f"\n{'ten times the module':48}{'time':>6}{'memory':>7}")
    for name, generate in corpus.GROWTH.items():
        module, sizes = ptx.with_suffix(".ll"), []
        for scale in 1, 10:
            module.write_text(generate(scale))
            sizes.append(as_library("llptx", corpus.Program(name, [module]), ptx))
        time, memory = (sizes[1][figure] / sizes[0][figure] for figure in ("wall", "peak"))
        print(f"{name:48}{time:6.1f}{memory:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 benches/compare", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=PROJECT / "benches/corpus")
    parser.add_argument("--only", default="", help="a pattern for the programs' names")
    parser.add_argument("--chart", type=Path, help="where to write a chart, as SVG")
    arguments = parser.parse_args()
    programs = [it for it in corpus.read(arguments.corpus) if re.search(arguments.only, it.name)]
    if not programs:
        sys.exit(f"no */manifest.tsv in {arguments.corpus} names such a program")

    print(f"{'milliseconds, registers':28}" + "".join(f"{name:>15}" for name in COMPILERS))
    results: Results = {}
    with tempfile.TemporaryDirectory() as folder:
        ptx = Path(folder, "out.ptx")
        for program in programs:
            row = results[program.name] = measure(program, ptx)
            cells = (f"{it['wall']:.2f}{it['registers']:6}" if it else "-" for it in row.values())
            print(f"{program.name:28}" + "".join(f"{cell:>15}" for cell in cells), flush=True)
            if not all(row[compiler] for compiler in LLPTX_OPTIONS):
                sys.exit(f"llptx fails on {program.name}")
        summarise(results)
        growth(ptx)
    if arguments.chart:
        title = "Compile speed of llptx against the faster of stock LLVM and libNVVM"
        arguments.chart.write_text(chart.bars(title, speeds(results, "wall", "llptx", PEERS)))


main()
