"""What a compile returns."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from . import _native
from ._errors import Diagnostic

Sizes: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class Symbol:
    """The names differ where PTX cannot spell the IR's."""

    ir_name: str
    ptx_name: str


@dataclass(frozen=True)
class Parameter:
    """A place in a kernel's parameter buffer, in bytes."""

    offset: int
    size: int
    alignment: int


@dataclass(frozen=True)
class LaunchBounds:
    max_threads: Sizes | None = None
    required_threads: Sizes | None = None
    min_blocks_per_sm: int | None = None
    max_registers: int | None = None
    cluster: Sizes | None = None
    max_cluster_rank: int | None = None


@dataclass(frozen=True)
class Kernel(Symbol):
    parameters: tuple[Parameter, ...]
    launch_bounds: LaunchBounds
    static_shared_bytes: int
    opencl_arguments: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class Variable(Symbol):
    space: str
    size: int
    alignment: int
    managed: bool


@dataclass(frozen=True)
class Occupancy:
    block_size: int
    blocks_per_sm: int
    active_warps: int
    max_warps: int
    limited_by: tuple[str, ...]


@dataclass(frozen=True)
class Resources:
    """What one kernel uses on one architecture, as ptxas counts it."""

    kernel: str
    demangled: str
    arch: str
    registers: int
    spill_store_bytes: int
    spill_load_bytes: int
    callee_spill_bytes: int
    stack_bytes: int
    shared_bytes: int
    constant_bytes: int
    module_constant_bytes: int
    barriers: int
    occupancy: Occupancy | None


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(it) if isinstance(it, list) else it for key, it in fields.items()}


def _kernel(fields: dict[str, Any]) -> Kernel:
    nested: dict[str, Any] = {
        "parameters": tuple(Parameter(**it) for it in fields["parameters"]),
        "launch_bounds": LaunchBounds(**_frozen(fields["launch_bounds"])),
    }
    return Kernel(**_frozen(fields) | nested)


def _resources(fields: dict[str, Any]) -> Resources:
    occupancy: Any = fields["occupancy"] and Occupancy(**_frozen(fields["occupancy"]))
    return Resources(**fields | {"occupancy": occupancy})


class Result:
    """The code, and what a host needs to know about it. Each part is made when first read."""

    def __init__(self, output: _native.Output) -> None:
        self._output = output

    @cached_property
    def ptx(self) -> str:
        """The PTX; with `emit="ir"`, the IR."""
        return self._output.ptx()

    @cached_property
    def data(self) -> bytes:
        """What `emit` asked for, as it goes into a file."""
        return self._output.data()

    @cached_property
    def metadata(self) -> dict[str, Any]:
        """What `--emit json` prints."""
        return dict(json.loads(self._output.json()))

    @cached_property
    def kernels(self) -> list[Kernel]:
        return [_kernel(fields) for fields in self.metadata["kernels"]]

    @cached_property
    def functions(self) -> list[Symbol]:
        """The device functions that other modules can call."""
        return [Symbol(**fields) for fields in self.metadata["functions"]]

    @cached_property
    def variables(self) -> list[Variable]:
        """The variables that the host or other modules can name."""
        return [Variable(**fields) for fields in self.metadata["variables"]]

    @cached_property
    def undefined(self) -> list[Symbol]:
        """What a later link must supply."""
        return [Symbol(**fields) for fields in self.metadata["undefined"]]

    @cached_property
    def warnings(self) -> list[Diagnostic]:
        """Warnings, and remarks if they were asked for."""
        return [Diagnostic._from_json(fields) for fields in self.metadata["warnings"]]

    @cached_property
    def resources(self) -> list[Resources]:
        """With `report=True`, what each kernel costs."""
        return [_resources(fields) for fields in self.metadata["resources"]]

    @property
    def report(self) -> str:
        """`resources` as the table that the command prints."""
        return self._output.table()

    @property
    def header(self) -> str | None:
        """The C header of a CUDA or HIP object."""
        return self.metadata.get("header")

    @property
    def verified(self) -> bool:
        """Whether ptxas accepted the PTX."""
        return bool(self.metadata["verified"])

    @property
    def cached(self) -> bool:
        """Whether this came from the cache."""
        return self._output.cached()
