"""The contents of plans.json, which `differential pack` writes."""

from typing import TypedDict


class Pointer(TypedDict):
    """The address of `buffer` is to be added to the eight bytes at `offset`."""

    offset: int
    buffer: str


class Image(TypedDict):
    file: str
    pointers: list[Pointer]


class Buffer(TypedDict):
    name: str
    variable: bool
    initial: Image
    element: str
    tolerance: float
    outliers: int
    compare: str


class Call(TypedDict):
    kernel: str
    grid: list[int]
    block: list[int]
    cluster: list[int] | None
    shared: int
    parameters: Image
    # For each buffer, the file of its contents after this call in the simulator.
    expected: dict[str, str]


class Module(TypedDict):
    compiler: str
    ptx: list[str]


class Plan(TypedDict):
    name: str
    arch: str
    # llptx's comes first.
    modules: list[Module]
    buffers: list[Buffer]
    calls: list[Call]
