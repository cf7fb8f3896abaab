"""A client of any library with libNVVM's interface."""

import ctypes


class Program:
    def __init__(self, library, *modules, lazy=()):
        self.library, self.handle = library, ctypes.c_void_p()
        assert library.nvvmCreateProgram(ctypes.byref(self.handle)) == 0
        assert all(self.add(module) == 0 for module in modules)
        assert all(self.add(module, lazily=True) == 0 for module in lazy)

    def __del__(self):
        self.library.nvvmDestroyProgram(ctypes.byref(self.handle))

    def add(self, module, name=b"given.ll", lazily=False):
        add = getattr(self.library, f"nvvm{'Lazy' * lazily}AddModuleToProgram")
        module = module.encode() if isinstance(module, str) else module
        return add(self.handle, module, ctypes.c_size_t(len(module or b"")), name)

    def _run(self, function, options):
        words = (ctypes.c_char_p * len(options))(*(word.encode() for word in options))
        return function(self.handle, len(options), words)

    def verify(self, *options):
        return self._run(self.library.nvvmVerifyProgram, options)

    def compile(self, *options):
        return self._run(self.library.nvvmCompileProgram, options)

    def fetch(self, what):
        """All the bytes that the library says there are."""
        size = ctypes.c_size_t()
        assert getattr(self.library, f"nvvmGet{what}Size")(self.handle, ctypes.byref(size)) == 0
        buffer = ctypes.create_string_buffer(size.value + 1)
        buffer[size.value - 1 :] = b"??"
        assert getattr(self.library, f"nvvmGet{what}")(self.handle, buffer) == 0
        assert buffer[size.value] == b"?"
        return buffer[: size.value]

    @property
    def result(self):
        return self.fetch("CompiledResult")

    @property
    def log(self):
        return self.fetch("ProgramLog")
