"""Diagnostics, and the exceptions that carry them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Location:
    """A place in an input. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    excerpt: str


@dataclass(frozen=True)
class Diagnostic:
    kind: str
    message: str
    location: Location | None
    notes: tuple[str, ...]
    help: str | None

    @classmethod
    def _from_json(cls, fields: dict[str, Any]) -> "Diagnostic":
        at = fields["location"]
        location = at and Location(at["file"], at["line"], at["column"], at["excerpt"])
        notes = tuple(fields["notes"])
        return cls(fields["kind"], fields["message"], location, notes, fields["help"])


class Error(Exception):
    """Why a call failed. Its text is what the command would print."""

    def __init__(self, text: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(text)
        self.diagnostics = tuple(diagnostics)


class CompileError(Error):
    """The input is refused, by llptx or by ptxas."""


class UsageError(Error, ValueError):
    """The options are wrong."""


class TimeLimitError(Error, TimeoutError):
    """The compile ran past its `time_limit`."""


class MemoryLimitError(Error):
    """The compile went over its `memory_limit`."""


class Cancelled(Error):
    """The compile was cancelled."""


class InternalError(Error):
    """A bug in llptx or LLVM."""


_BY_KIND: dict[str, type[Error]] = {
    "usage": UsageError,
    "timeout": TimeLimitError,
    "memory": MemoryLimitError,
    "cancelled": Cancelled,
    "internal": InternalError,
}


def from_native(text: str, diagnostics_json: str) -> Error:
    diagnostics = [Diagnostic._from_json(fields) for fields in json.loads(diagnostics_json)]
    return _BY_KIND.get(diagnostics[0].kind, CompileError)(text, diagnostics)
