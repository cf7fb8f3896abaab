"""Keyword arguments, and how they become the words of a command line."""

import numbers
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._native import Cancellation, Library
from ._result import LaunchBounds

Constant: TypeAlias = float | bytes | Sequence[float]


class Options(TypedDict, total=False):
    """Each is the command's option of that name, and `None` leaves it out. See docs/cli.md."""

    arch: str | Sequence[str]
    ptx_version: str | None
    opt_level: int
    emit: Literal["ptx", "ir", "json", "cubin", "fatbin", "object", "host-ir"]
    verify: bool | Literal["auto", "on", "off"]
    debug: bool
    line_info: bool
    remarks: bool
    threads: int
    relocatable: bool
    libraries: Sequence[Library]
    openmp_runtime: str | os.PathLike[str] | None
    exports: Sequence[str]
    whole_program: bool
    ftz: bool
    fma: bool
    approx_div: bool
    approx_sqrt: bool
    fast_math: bool
    atomics: Literal["exact", "relaxed"]
    no_jump_tables: bool
    reflect: Mapping[str, int]
    constants: Mapping[str, Constant]
    launch_bounds: Mapping[str, int | LaunchBounds]
    report: bool
    block_size: int | None
    dynamic_shared: int
    max_registers: int | None
    deny_spills: bool
    ptxas_flags: Sequence[str]
    ptxas_timeout: float
    runtime: Literal["cuda", "openmp", "hip"] | None
    prefix: str | None
    isolated: bool
    time_limit: float | None
    memory_limit: int | str | None
    cancellation: Cancellation | None
    cache_dir: str | os.PathLike[str] | None
    memory_cache: bool
    cache_size: int | str
    no_cache: bool


_SINGULAR = {"exports": "export", "constants": "constant", "ptxas_flags": "ptxas_flag"}
_ON_OR_OFF = {"verify", "fma"}
_OBJECTS = {"libraries", "cancellation"}


def _value(value: Any) -> str:
    if isinstance(value, LaunchBounds):
        bounds = {name: it for name, it in vars(value).items() if it is not None}
        sizes = {name: it if isinstance(it, tuple | list) else [it] for name, it in bounds.items()}
        return ",".join(f"{name}={'x'.join(map(str, it))}" for name, it in sizes.items())
    if isinstance(value, bytes | bytearray | memoryview):
        return f"bytes:{value.hex()}"
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    return ",".join(map(_value, value))


def words(options: Mapping[str, Any]) -> Iterator[str]:
    for key, value in options.items():
        if key not in Options.__optional_keys__:
            raise TypeError(f"llptx has no option {key!r}")
        if value is None or key in _OBJECTS:
            continue
        flag = "--" + _SINGULAR.get(key, key).replace("_", "-")
        if isinstance(value, bool) and key in _ON_OR_OFF:
            yield f"{flag}={'on' if value else 'off'}"
        elif isinstance(value, bool):
            yield from [flag] * value
        elif isinstance(value, str):
            yield f"{flag}={value}"
        elif isinstance(value, Mapping):
            yield from (f"{flag}={name}={_value(it)}" for name, it in value.items())
        elif isinstance(value, Sequence):
            yield from (f"{flag}={_value(it)}" for it in value)
        else:
            yield f"{flag}={_value(value)}"
