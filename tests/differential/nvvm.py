"""Prints the PTX that NVIDIA's libNVVM makes of IR modules.

usage: nvvm.py LIBNVVM LIBDEVICE [-OPTION | MODULE]...
"""

import ctypes
import sys
from pathlib import Path


def main(library: str, libdevice: str, *words: str) -> None:
    nvvm, program = ctypes.CDLL(library), ctypes.c_void_p()
    nvvm.nvvmCreateProgram(ctypes.byref(program))

    def add(function: str, path: str) -> None:
        contents = Path(path).read_bytes()
        nvvm[function](program, contents, ctypes.c_size_t(len(contents)), path.encode())

    def fetch(function: str) -> str:
        size = ctypes.c_size_t()
        nvvm[function + "Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        nvvm[function](program, text)
        return text.value.decode()

    options = [word.encode() for word in words if word.startswith("-")]
    for path in (word for word in words if not word.startswith("-")):
        add("nvvmAddModuleToProgram", path)
    add("nvvmLazyAddModuleToProgram", libdevice)
    if nvvm.nvvmCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options)):
        sys.exit(fetch("nvvmGetProgramLog"))
    print(fetch("nvvmGetCompiledResult"))


if __name__ == "__main__":
    main(*sys.argv[1:])
