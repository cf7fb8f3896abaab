"""Programs to compile: those of a corpus folder, and generated ones of any size."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Program:
    name: str
    files: list[Path]
    arch: str = "sm_80"
    # As libNVVM takes them, besides the architecture and the level.
    options: list[str] = field(default_factory=list)
    relocatable: bool = False


def read(folder: Path) -> Iterator[Program]:
    """Leaves out debug builds and OpenCL, which the peers cannot complete."""
    for manifest in sorted(folder.glob("*/manifest.tsv")):
        for row in csv.DictReader(manifest.read_text().splitlines(), delimiter="\t"):
            name = f"{manifest.parent.name}/{row['file'].split('.')[0]}"
            files = [manifest.parent / file for file in row["file"].split(",")]
            words = (row.get("nvvm_options") or "").split()
            options = [word for word in words if not word.startswith(("-arch=", "-opt="))]
            if "debug" not in name and not name.startswith("opencl/"):
                yield Program(name, files, row["arch"], options, row["relocatable"] == "yes")


def kernel(name: str, steps: int) -> str:
    """Each step loads, computes, and stores on one side of a branch."""
    body = "".join(
        f"""
        s{step}:
          %p{step} = getelementptr float, ptr %base, i32 {step * 32}
          %x{step} = load float, ptr %p{step}
          %m{step} = fmul float %x{step}, %v{step}
          %v{step + 1} = fadd float %m{step}, {step}.0
          %c{step} = fcmp olt float %v{step + 1}, %x{step}
          br i1 %c{step}, label %w{step}, label %s{step + 1}
        w{step}:
          store float %v{step + 1}, ptr %p{step}
          br label %s{step + 1}"""
        for step in range(steps)
    )
    return f"""define ptx_kernel void @{name}(ptr %data, float %v0) {{
          %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
          %base = getelementptr float, ptr %data, i32 %thread
          br label %s0{body}
        s{steps}:
          ret void
        }}\n"""


def table(size: int) -> str:
    entries = ", ".join(f"i32 {entry * 2654435761 % 2**31}" for entry in range(size))
    return f"@table = addrspace(1) constant [{size} x i32] [{entries}]\n{kernel('k', 1)}"


# Ways in which a module grows, each as IR for a scale.
GROWTH: dict[str, Callable[[int], str]] = {
    "more kernels": lambda scale: "".join(kernel(f"k{at}", 10) for at in range(50 * scale)),
    "a longer function": lambda scale: kernel("k", 300 * scale),
    "a larger table": lambda scale: table(100_000 * scale),
}
