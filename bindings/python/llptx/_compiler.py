"""The compiler object."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._options import Options, words
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Source: TypeAlias = str | bytes | bytearray | memoryview | os.PathLike[str]
"""IR or PTX as text, any input as bytes, or a file's path."""


def _read(source: Source) -> tuple[str, bytes]:
    # Text has white space, and without any a string can only be meant as a path.
    if isinstance(source, str) and ("\n" in source or not os.path.isfile(source)):
        if source and not any(map(str.isspace, source)):
            raise FileNotFoundError(f"there is no file {source!r}")
        return "<string>", source.encode(errors="surrogateescape")
    if isinstance(source, str | os.PathLike):
        return os.fsencode(source).decode(errors="replace"), Path(source).read_bytes()
    if isinstance(source, bytes | bytearray | memoryview):
        return "<bytes>", bytes(source)
    raise TypeError(f"expected str, bytes or a path, not {type(source).__name__}")


class Compiler:
    """Serves any number of threads, and releases the GIL while it works.

    The package's `compile`, `library`, `verify` and `wrap` belong to a shared one. Make another to
    name a ptxas or a libdevice.
    """

    def __init__(
        self,
        *,
        ptxas: str | os.PathLike[str] | None = None,
        libdevice: str | os.PathLike[str] | None = None,
    ) -> None:
        self._native = _native.Compiler(ptxas, libdevice)
        self._parse = lru_cache(maxsize=64)(self._native.options)

    def _options(self, options: Mapping[str, Any]) -> _native.Options:
        # A file that the words name may have changed.
        parse = self._native.options if options.get("openmp_runtime") else self._parse
        parsed = parse(tuple(words(options)))
        libraries, cancellation = options.get("libraries"), options.get("cancellation")
        if libraries or cancellation:
            return parsed.with_objects(libraries or (), cancellation)
        return parsed

    def compile(self, *sources: Source, **options: Unpack[Options]) -> Result:
        """Links `sources`, and compiles them to one module."""
        return Result(self._native.compile(list(map(_read, sources)), self._options(options)))

    def library(self, source: Source, **options: Unpack[Options]) -> _native.Library:
        """Reads a library once, for the `libraries` of any number of compiles."""
        return self._native.library(_read(source), self._options(options))

    def verify(self, ptx: Source, **options: Unpack[Options]) -> Result:
        """Has ptxas check PTX from any source, for the architecture that the text names."""
        return Result(self._native.verify(_read(ptx), self._options(options)))

    def wrap(
        self,
        image: Source,
        *,
        kernels: Sequence[str] = (),
        variables: Mapping[str, int] | None = None,
        constant_variables: Mapping[str, int] | None = None,
        managed_variables: Mapping[str, int] | None = None,
        **options: Unpack[Options],
    ) -> Result:
        """Makes a host object of an image from elsewhere. Variables come with their bytes."""
        kinds = (variables, constant_variables, managed_variables)
        sized = [list((kind or {}).items()) for kind in kinds]
        return Result(self._native.wrap(_read(image), kernels, sized, self._options(options)))
