"""Input past a limit is refused through every interface, under a cap on memory and time."""

import sys

import pytest
from support import HERE, RELEASE, run, write

PAST_LIMITS = {
    "nests brackets more than 1000 deep": f"@g = global {'{' * 100_000}i8{'}' * 100_000} undef",
    "nests types more than 1000 deep": "%t0 = type { i8 }\n"
    + "".join(f"%t{n + 1} = type {{ %t{n} }}\n" for n in range(100_000)),
    "256 MiB": "@g = global { [1000000000 x i8], i8 } { [1000000000 x i8] zeroinitializer, i8 1 }",
}

# Each prints the log of a compile of `text`.
CLIENTS = {
    "python": "import llptx\ntry: llptx.compile(text)\nexcept llptx.CompileError as it: print(it)",
    "isolated": "import llptx\ntry: llptx.compile(text, isolated=True)\n"
    "except llptx.CompileError as it: print(it)",
    "libnvvm": f"""
from nvvm_client import Program
program = Program(CDLL("{RELEASE}/libnvvm.so"), text)
assert program.compile() != 0
print(program.log)""",
    "c": f"""
library = CDLL("{RELEASE}/libllptx.so")
library.llptx_compiler_new.restype = library.llptx_compile.restype = c_void_p
library.llptx_result_log.restype = c_char_p
class Input(Structure):
    _fields_ = ("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t)
compiler = c_void_p(library.llptx_compiler_new(None, None, None))
result = library.llptx_compile(compiler, byref(Input(None, text, len(text))), c_size_t(1), None)
assert library.llptx_result_status(c_void_p(result)) != 0
print(library.llptx_result_log(c_void_p(result)))""",
}


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("problem", PAST_LIMITS)
def test_a_limit_is_named(client, problem):
    write("input.ll", PAST_LIMITS[problem])
    program = f"from ctypes import *\ntext = open('input.ll', 'rb').read()\n{CLIENTS[client]}"
    caps = ["prlimit", "--data=900000000", "--cpu=10"]
    assert problem in run(*caps, sys.executable, "-c", program, env={"PYTHONPATH": HERE}).stdout
