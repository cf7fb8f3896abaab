"""Prints the PTX that NVIDIA's libNVVM makes of IR modules.

usage: nvvm.py LIBNVVM LIBDEVICE [-OPTION | MODULE]...
"""

import ctypes
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

HEADER = (
    b'target datalayout = "e-p:64:64:64-p3:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64'
    b'-i128:128:128-f32:32:32-f64:64:64-f128:128:128-v16:16:16-v32:32:32-v64:64:64-v128:128:128'
    b'-n16:32:64-a:8:8"\ntarget triple = "nvptx64-nvidia-cuda"\n'
)
VERSION = b"\n!nvvmir.version = !{!9999999}\n!9999999 = !{i32 2, i32 0, i32 3, i32 2}\n"
# The option under which libNVVM reads modern IR.
MODERN = "-nvvm-latest"


def read_for_nvidia(path: Path, options: Sequence[str]) -> bytes:
    """Gives modern IR the layout, the triple and the version that libNVVM insists on."""
    if MODERN not in options:
        return path.read_bytes()
    disassemble = ["llvm-dis-22", str(path), "-o", "-"]
    text = subprocess.check_output(disassemble) if path.suffix == ".bc" else path.read_bytes()
    text = HEADER + re.sub(rb"(?m)^target .*", b"", text)
    return text if b"!nvvmir.version" in text else text + VERSION


def compile_modules(
    nvvm: ctypes.CDLL, modules: Sequence[bytes], libdevice: bytes, options: Sequence[str]
) -> bytes:
    """Exits with the log if the compile fails."""
    program = ctypes.c_void_p()

    def fetch(function: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(nvvm, function + "Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvvm, function)(program, text)
        return text.value

    nvvm.nvvmCreateProgram(ctypes.byref(program))
    for module in modules:
        nvvm.nvvmAddModuleToProgram(program, module, ctypes.c_size_t(len(module)), b"module")
    size = ctypes.c_size_t(len(libdevice))
    nvvm.nvvmLazyAddModuleToProgram(program, libdevice, size, b"libdevice")
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    if nvvm.nvvmCompileProgram(program, len(options), words):
        sys.exit(fetch("nvvmGetProgramLog").decode())
    ptx = fetch("nvvmGetCompiledResult")
    nvvm.nvvmDestroyProgram(ctypes.byref(program))
    return ptx


def main(library: str, libdevice: str, *words: str) -> None:
    options = [word for word in words if word.startswith("-")]
    modules = [read_for_nvidia(Path(word), options) for word in words if word not in options]
    ptx = compile_modules(ctypes.CDLL(library), modules, Path(libdevice).read_bytes(), options)
    sys.stdout.buffer.write(ptx)


if __name__ == "__main__":
    main(*sys.argv[1:])
