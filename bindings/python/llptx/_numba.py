"""Puts llptx in the place of NVIDIA's libNVVM."""

import ctypes
import importlib
import inspect
from typing import Any

from . import _native


def use_in_numba() -> None:
    """Makes numba-cuda compile with llptx. Call it before the first kernel is compiled.

    `cuda.jit` then defaults to `lto=False`, because only NVIDIA's library can write LTO IR.
    """
    # cuda-bindings looks among the process's global symbols before it loads a library.
    ctypes.CDLL(_native.__file__, mode=ctypes.RTLD_GLOBAL)
    bindings = importlib.import_module("cuda.bindings.nvvm")
    if not _is_ours(bindings):
        raise RuntimeError(
            "NVIDIA's libNVVM is in use already: call llptx.use_in_numba() before "
            "numba-cuda compiles or looks for a GPU"
        )

    jit = importlib.import_module("numba.cuda").jit
    parameters = inspect.signature(jit).parameters.values()
    optional = [it for it in parameters if it.kind == it.POSITIONAL_OR_KEYWORD]
    defaults = [False if it.name == "lto" else it.default for it in optional]
    jit.__defaults__ = tuple(defaults[-len(jit.__defaults__) :])


def _is_ours(bindings: Any) -> bool:
    """Compiles a trial module, and reads who wrote the PTX."""
    module = b"define void @trial() { ret void }"
    program = bindings.create_program()
    try:
        bindings.add_module_to_program(program, module, len(module), "trial")
        bindings.compile_program(program, 0, [])
        ptx = bytearray(bindings.get_compiled_result_size(program))
        bindings.get_compiled_result(program, ptx)
    except bindings.nvvmError:
        return False
    finally:
        bindings.destroy_program(program)
    return b"llptx" in ptx
