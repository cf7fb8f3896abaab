"""The wheel."""

import doctest
import importlib.metadata
import json
import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llptx
import pytest
import support
from support import HERE, SAXPY, UNSELECTABLE, children, is_busy, run, slow_ir, wait_for


def test_sources_of_every_type():
    bitcode = run("llvm-as-22", SAXPY, "-o", "-", errors=None).stdout
    sources = [SAXPY, str(SAXPY), SAXPY.read_text(), SAXPY.read_bytes(), memoryview(bitcode)]
    assert {llptx.compile(it).ptx for it in sources} == {support.llptx(SAXPY, "-o-").stdout}
    for missing in "absent.ll", Path("absent.ll"):
        with pytest.raises(FileNotFoundError):
            llptx.compile(missing)
    with pytest.raises(TypeError):
        llptx.compile(7)
    assert doctest.testmod(llptx) == (0, 3)


def test_metadata_is_that_of_the_command():
    result = llptx.compile(SAXPY, arch="sm_90", report=True, launch_bounds={"saxpy": 128})
    flags = ["--arch=sm_90", "--report", "--launch-bounds=saxpy=128", "--emit=json", "-o-"]
    done = support.llptx(SAXPY, *flags)
    assert (result.metadata, result.report) == (json.loads(done.stdout), done.stderr)
    (kernel,) = result.kernels
    assert kernel.parameters[2] == llptx.Parameter(offset=8, size=8, alignment=8)
    assert kernel.launch_bounds == llptx.LaunchBounds(max_threads=(128, 1, 1))
    assert result.resources[0].occupancy.limited_by == ("warps",)


def test_every_option_is_the_parsers():
    library = llptx.library("define void @unused() { ret void }")
    ir = SAXPY.read_text() + "@table = constant [2 x float] undef\n@raw = constant i16 0"
    bounds = llptx.LaunchBounds(required_threads=(8, 4, 1), max_registers=40)
    options = {
        **dict.fromkeys(llptx.Options.__optional_keys__, True),
        "arch": ["sm_80", "sm_90"],
        "ptx_version": "8.0",
        "opt_level": 2,
        "emit": "object",
        "threads": 1,
        "relocatable": False,
        "libraries": [library],
        "openmp_runtime": SAXPY,
        "exports": ["table"],
        "fma": False,
        "atomics": "relaxed",
        "reflect": {"KEY": -1},
        "constants": {"table": [1, 2.5], "raw": b"ab"},
        "launch_bounds": {"saxpy": bounds},
        "block_size": 64,
        "dynamic_shared": 8,
        "max_registers": 99,
        "ptxas_flags": ["-O2"],
        "ptxas_timeout": 60,
        "runtime": "cuda",
        "prefix": "my_",
        "time_limit": 60.0,
        "memory_limit": "1G",
        "cancellation": llptx.Cancellation(),
        "cache_dir": Path("c"),
        "cache_size": 1 << 20,
    }
    result = llptx.compile(ir, **options)
    assert result.data.startswith(b"\x7fELF") and "my_saxpy" in result.header
    assert result.kernels[0].launch_bounds == bounds and "fma" not in result.ptx
    with pytest.raises(TypeError, match="no option 'arhc'"):
        llptx.compile(SAXPY, arhc="sm_80")
    with pytest.raises(llptx.UsageError, match="did you mean `sm_80`"):
        llptx.compile(SAXPY, arch="sm80")


def test_verify_and_wrap():
    result = llptx.compile(SAXPY, emit="fatbin")
    assert llptx.verify(result.ptx, report=True).resources[0].kernel == "saxpy"
    wrapped = llptx.wrap(result.data, kernels=["saxpy"], managed_variables={"v": 4}, prefix="p_")
    assert "p_saxpy[]" in wrapped.header and "p_v(void)" in wrapped.header


def test_exceptions_carry_diagnostics(capfd):
    with pytest.raises(llptx.CompileError, match="needs sm_90") as caught:
        llptx.compile(UNSELECTABLE)
    (diagnostic,) = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (diagnostic.kind, diagnostic.location.line) == ("unsupported", 2)
    assert llptx.compile(UNSELECTABLE, arch="sm_90").kernels
    assert capfd.readouterr() == ("", "")


def test_the_gil_is_released():
    worker = threading.Thread(target=llptx.compile, args=[slow_ir(300)])
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 10


def test_limits_raise():
    with pytest.raises(llptx.TimeLimitError):
        llptx.compile(slow_ir(), time_limit=0.05)
    with pytest.raises(llptx.MemoryLimitError):
        llptx.compile(slow_ir(), memory_limit="40M")
    cancellation = llptx.Cancellation()
    threading.Timer(0.05, cancellation.cancel).start()
    with pytest.raises(llptx.Cancelled):
        llptx.compile(slow_ir(), cancellation=cancellation)


def test_a_worker_is_reused_and_may_crash():
    earlier, compiler = set(children(os.getpid())), llptx.Compiler()
    for _ in range(3):
        expected = compiler.compile(SAXPY, isolated=True).ptx
    (worker,) = set(children(os.getpid())) - earlier
    with ThreadPoolExecutor() as threads:
        doomed = threads.submit(compiler.compile, slow_ir(), isolated=True)
        wait_for(lambda: is_busy(worker))
        os.kill(worker, signal.SIGSEGV)
        with pytest.raises(llptx.InternalError, match="SIGSEGV"):
            doomed.result()
    assert compiler.compile(SAXPY, isolated=True).ptx == expected

    # One that dies while idle costs nothing.
    (worker,) = set(children(os.getpid())) - earlier
    os.kill(worker, signal.SIGKILL)
    # Its main thread is a zombie before the others have ended.
    os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert compiler.compile(SAXPY, isolated=True).ptx == expected


FORKING = """
import os, llptx
def check(name):
    for _ in range(50):
        ir = f"define ptx_kernel void @{name}() {{ ret void }}"
        assert llptx.compile(ir, isolated=True).kernels[0].ptx_name == name
check("before")
child = os.fork()
check("parent" if child else "child")
assert not child or os.waitpid(child, 0)[1] == 0
"""


def test_a_fork_gets_workers_of_its_own():
    assert run(sys.executable, "-c", FORKING).stderr == ""


def test_the_package():
    command = Path(sys.executable).with_name("llptx")
    for flags in [], ["--isolated"]:
        assert run(command, SAXPY, "-o-", *flags).stdout == llptx.compile(SAXPY).ptx
    run(command, "absent.ll", status=1)
    run(command, "--no-such-option", status=2)
    files = importlib.metadata.files("llptx")
    assert [file.name for file in files if (file.size or 0) > 5 << 20] == ["_native.abi3.so"]
    assert {"py.typed", "_native.pyi"} <= {file.name for file in files}
    assert all("cuda" in it.split(";")[1] for it in importlib.metadata.requires("llptx"))


def test_a_short_soak():
    run(sys.executable, HERE / "soak.py", 3000)
