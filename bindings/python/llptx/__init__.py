"""Compiles LLVM IR to NVIDIA PTX.

>>> import llptx
>>> result = llptx.compile("define ptx_kernel void @idle() { ret void }", arch="sm_80")
>>> result.kernels[0].ptx_name
'idle'
"""

from . import _native
from ._compiler import Compiler, Source
from ._errors import (
    Cancelled,
    CompileError,
    Diagnostic,
    Error,
    InternalError,
    Location,
    MemoryLimitError,
    TimeLimitError,
    UsageError,
)
from ._native import Cancellation, Library
from ._numba import use_in_numba
from ._options import Options
from ._result import Kernel, LaunchBounds, Occupancy, Parameter, Resources, Result, Symbol, Variable

__version__ = _native.version()

_shared = Compiler()
compile = _shared.compile
library = _shared.library
verify = _shared.verify
wrap = _shared.wrap

__all__ = [
    "Cancellation",
    "Cancelled",
    "CompileError",
    "Compiler",
    "Diagnostic",
    "Error",
    "InternalError",
    "Kernel",
    "LaunchBounds",
    "Library",
    "Location",
    "MemoryLimitError",
    "Occupancy",
    "Options",
    "Parameter",
    "Resources",
    "Result",
    "Source",
    "Symbol",
    "TimeLimitError",
    "UsageError",
    "Variable",
    "compile",
    "library",
    "use_in_numba",
    "verify",
    "wrap",
]
