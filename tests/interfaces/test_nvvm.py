"""The contract of `nvvm.h`. Tests that take `nvvm` run on NVIDIA's library and on ours."""

import ctypes
import re
import shutil
import sys

import pytest
from nvvm_client import Program
from support import CUDA, HERE, LIBDEVICE, RELEASE, SAXPY, UNSELECTABLE, llptx, run

OURS = RELEASE / "libnvvm.so"
NVIDIAS = CUDA / "lib/libnvvm.so.4"
MISMATCH, INVALID_INPUT, INVALID_PROGRAM, INVALID_IR, INVALID_OPTION, NO_MODULE, FAILED = range(
    3, 10
)

HEAD = """
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128\
-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""


def module(body, version=(2, 0, 3, 2)):
    numbers = ", ".join(f"i32 {number}" for number in version)
    return f"{HEAD}{body}\n!nvvmir.version = !{{!0}}\n!0 = !{{{numbers}}}\n"


KERNEL = """
declare float @__nv_sqrtf(float)
define void @k(float* %out, float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %a
  %quotient = fdiv float %sum, %b
  %root = call float @__nv_sqrtf(float %quotient)
  store float %root, float* %out
  ret void
}
!nvvm.annotations = !{!1}
!1 = !{void (float*, float, float)* @k, !"kernel", i32 1}
"""
GOOD = module(KERNEL)


@pytest.fixture(params=[NVIDIAS, OURS], ids=["nvidia", "llptx"])
def nvvm(request):
    return ctypes.CDLL(request.param)


def ptx(nvvm, *options):
    program = Program(nvvm, GOOD, lazy=[LIBDEVICE.read_bytes()])
    assert (program.compile(*options), program.log) == (0, b"\0")
    return program.result.decode()


def test_has_every_function_of_the_header(nvvm):
    names = set(re.findall(r"\b(nvvm[A-Z]\w+)\(", (CUDA / "include/nvvm.h").read_text()))
    assert len(names) == 14
    assert all(hasattr(nvvm, name) for name in names)


def test_versions_and_names(nvvm):
    numbers = [ctypes.c_int() for _ in range(4)]
    pointers = list(map(ctypes.byref, numbers))
    assert nvvm.nvvmIRVersion(*pointers) == 0
    assert [number.value for number in numbers] == [2, 0, 3, 2]
    assert (nvvm.nvvmVersion(*pointers[2:]), numbers[2].value, numbers[3].value) == (0, 2, 0)
    assert nvvm.nvvmVersion(None, None) == nvvm.nvvmIRVersion(None, None, None, None) == 0
    assert (nvvm.nvvmLLVMVersion(b"compute_100", pointers[0]), numbers[0].value) == (0, 22)
    for arch in b"sm_80", b"compute_1", None:
        assert nvvm.nvvmLLVMVersion(arch, pointers[0]) == INVALID_INPUT
    nvvm.nvvmGetErrorString.restype = ctypes.c_char_p
    for name, code in re.findall(r"(NVVM_\w+) = (\d)\b", (CUDA / "include/nvvm.h").read_text()):
        assert nvvm.nvvmGetErrorString(int(code)).decode() == name
    assert nvvm.nvvmGetErrorString(99) == b"NVVM_ERROR not found"


def test_null_programs(nvvm):
    size = ctypes.byref(ctypes.c_size_t())
    assert {
        nvvm.nvvmCreateProgram(None),
        nvvm.nvvmDestroyProgram(None),
        nvvm.nvvmDestroyProgram(ctypes.byref(ctypes.c_void_p())),
        nvvm.nvvmAddModuleToProgram(None, b"x", 1, None),
        nvvm.nvvmLazyAddModuleToProgram(None, b"x", 1, None),
        nvvm.nvvmVerifyProgram(None, 0, None),
        nvvm.nvvmCompileProgram(None, 0, None),
        nvvm.nvvmGetCompiledResultSize(None, size),
        nvvm.nvvmGetCompiledResult(None, None),
        nvvm.nvvmGetProgramLogSize(None, size),
        nvvm.nvvmGetProgramLog(None, None),
    } == {INVALID_PROGRAM}
    program = Program(nvvm)
    assert nvvm.nvvmDestroyProgram(ctypes.byref(program.handle)) == 0
    assert not program.handle


def test_a_program_without_modules(nvvm):
    program = Program(nvvm, lazy=[LIBDEVICE.read_bytes()])
    assert program.add(b"") == program.add(None) == INVALID_INPUT
    assert program.verify() == program.compile() == NO_MODULE
    assert program.result == program.log == b"\0"


def test_the_sequence_of_numba_cuda(nvvm):
    program = Program(nvvm, GOOD + "\0")
    assert (program.verify("-arch=compute_80"), program.log, program.result) == (0, b"\0", b"\0")
    assert program.add(LIBDEVICE.read_bytes(), name=None, lazily=True) == 0
    assert (program.compile("-arch=compute_80"), program.log) == (0, b"\0")
    first = program.result
    assert first.index(b"\0") == len(first) - 1
    assert b".target sm_80" in first and b".entry k(" in first and b".extern" not in first
    # A failure clears the result, and a success the log.
    assert (program.compile("-x"), program.result) == (INVALID_OPTION, b"\0")
    assert program.log == b"libnvvm : error: -x is an unsupported option\0"
    assert (program.compile("-arch=compute_80"), program.log, program.result) == (0, b"\0", first)


CALLER = module(KERNEL.replace("__nv_sqrtf", "helper"))
HELPERS = module(
    "define float @helper(float %x) { ret float %x }\ndefine void @idle() { ret void }"
)


def test_linking(nvvm):
    alone, linked = Program(nvvm, CALLER), Program(nvvm, CALLER, HELPERS)
    assert alone.compile() == linked.compile() == 0
    assert re.search(rb"\.extern \.func[^;]*helper", alone.result)
    assert b"idle" in linked.result and b".extern" not in linked.result
    assert "__nv_cosf" not in ptx(nvvm)


def test_any_module_can_be_lazy():
    program = Program(ctypes.CDLL(OURS), CALLER, lazy=[HELPERS, LIBDEVICE.read_bytes()])
    assert program.compile() == 0
    assert b"idle" not in program.result and b".extern" not in program.result


@pytest.mark.parametrize(
    ("modules", "lazy", "logged"),
    [(["junk"], [], b"given.ll"), ([GOOD, GOOD], [], b"multiply defined"), ([GOOD], ["junk"], b"")],
)
def test_bad_modules(nvvm, modules, lazy, logged):
    program = Program(nvvm, *modules, lazy=lazy)
    assert program.verify() == INVALID_IR and logged in program.log
    assert program.compile() == FAILED and logged in program.log


def test_verification_finds_invalid_ir(nvvm):
    program = Program(nvvm, module("define i32 @f() { %a = add i32 %a, 1\n ret i32 %a }"))
    assert program.verify() == INVALID_IR and b"PHI" in program.log


@pytest.mark.parametrize("version", [(1, 0), (3, 0), (2, 9), (2, 0, 9, 0), (2, 0, 3, 9)])
def test_other_versions(nvvm, version):
    program = Program(nvvm, module(KERNEL, version))
    assert program.verify() == program.compile() == MISMATCH
    assert b"incompatible" in program.log


def test_math_options(nvvm):
    default = ptx(nvvm)
    assert ".target sm_75" in default and ".ftz" not in default
    assert all(name in default for name in ("fma.rn.f32", "div.rn.f32", "sqrt.rn.f32"))
    assert ptx(nvvm, "-ftz=0", "-fma=1", "-prec-div=1", "-prec-sqrt=1", "-opt=3") == default
    assert "div.rn.ftz.f32" in ptx(nvvm, "-ftz=1")
    assert "fma." not in ptx(nvvm, "-fma=0")
    assert re.search(r"div\.(full|approx)", ptx(nvvm, "-prec-div=0"))
    assert "sqrt.approx" in ptx(nvvm, "-prec-sqrt=0")


def test_every_architecture_of_the_header(nvvm):
    names = re.findall(r"\*     - compute_(\w+)", (CUDA / "include/nvvm.h").read_text())
    assert len(names) == 21
    for name in names:
        assert f".target sm_{name}\n" in ptx(nvvm, f"-arch=compute_{name}")


def test_other_options(nvvm):
    for options in "-g -opt=0", "-opt=2", "-jump-table-density=0", "-generate-line-info":
        assert ".entry k" in ptx(nvvm, *options.split())
    assert ".entry k" in ptx(nvvm, "-g", "-opt=0", "-numba-debug")
    assert ".version 8.8" in ptx(nvvm, "-arch=compute_100", "-ptx-version-target=88")
    assert Program(nvvm, GOOD).compile("-arch=compute_120", "-ptx-version-target=86") == FAILED
    for options in "-opt=4", "-ftz=2", "-ftz", "-arch=sm_80", "-opt=0 -opt=3", "-lineinfo":
        program = Program(nvvm, GOOD)
        assert program.verify(*options.split()) == INVALID_OPTION
        assert program.compile(*options.split()) == INVALID_OPTION
        assert program.log.startswith(b"libnvvm : error: ")


def test_modern_ir_on_every_architecture():
    for arch in re.findall(r"^sm_(\w+)", llptx("targets").stdout, re.MULTILINE):
        assert Program(ctypes.CDLL(OURS), SAXPY.read_text()).compile(f"-arch=compute_{arch}") == 0


def test_a_fatal_error_is_a_log(capfd):
    program = Program(ctypes.CDLL(OURS), UNSELECTABLE)
    assert program.compile() == FAILED and b"needs sm_90" in program.log
    assert program.compile("-arch=compute_90") == 0
    assert capfd.readouterr() == ("", "")


LTO = f"""
import ctypes, sys
sys.path.insert(0, {str(HERE)!r})
from nvvm_client import Program
program = Program(ctypes.CDLL(sys.argv[1]), {GOOD!r})
print(program.compile("-gen-lto"), program.result[:4].hex(), len(program.result), program.log)
"""


def test_lto_goes_to_nvidias_library():
    theirs = run(sys.executable, "-c", LTO, NVIDIAS).stdout
    assert theirs.startswith("0 ed434e7f")
    assert run(sys.executable, "-c", LTO, OURS, env={"LD_PRELOAD": OURS}).stdout == theirs


def test_lto_is_refused_without_it(tmp_path):
    """Here llptx has taken the place of NVIDIA's library, and must not hand the work to itself."""
    (tmp_path / "lib").mkdir()
    copy = shutil.copy(OURS, tmp_path / "lib/libnvvm.so.4")
    run(sys.executable, "-m", "venv", "--copies", "--without-pip", "bare")
    nowhere = [f"{name}={tmp_path}" for name in ("CUDA_HOME", "HOME", "PATH")]
    answer = run("env", "-i", *nowhere, "bare/bin/python", "-c", LTO, copy).stdout
    if answer.startswith("0 "):
        pytest.skip("this machine has a CUDA toolkit in a standard place")
    assert answer.startswith(f"{INVALID_OPTION} ") and "lto=False" in answer
