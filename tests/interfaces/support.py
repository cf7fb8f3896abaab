"""What the tests share. `scripts/test-interfaces` builds and installs all that they need."""

import os
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
RELEASE = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
LLPTX = RELEASE / "llptx"
CUDA = PROJECT / ".toolkit/nvidia/cu13"
PTXAS = {"12.9": PROJECT / ".toolkit/cuda12/nvidia/cuda_nvcc/bin/ptxas", "13": CUDA / "bin/ptxas"}
LIBDEVICE = CUDA / "nvvm/libdevice/libdevice.10.bc"
SAMPLES = PROJECT / "ptx-samples"
SAXPY = SAMPLES / "saxpy.ll"
TRITON = PROJECT / "benches/corpus/triton"

# LLVM reports a fatal error on this, before sm_90.
UNSELECTABLE = """define ptx_kernel void @k(ptr %out) {
  %pair = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  store { i32, i1 } %pair, ptr %out
  ret void
}
"""

os.environ["CUDA_HOME"] = str(CUDA)
os.environ.pop("LLPTX_CACHE_DIR", None)


def run(*words, status=0, env=None, **arguments):
    """Runs a command that must end with `status`. `env` adds to the environment."""
    arguments.setdefault("errors", "surrogateescape")
    done = subprocess.run(
        list(map(str, words)),
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        check=False,
        timeout=300,
        **arguments,
    )
    assert status is None or done.returncode == status, (words, done.stdout, done.stderr)
    return done


def llptx(*words, **arguments):
    return run(LLPTX, *words, **arguments)


def write(name, text):
    Path(name).write_text(text)
    return name


def script(name, body):
    Path(write(name, f"#!/bin/sh\n{body}\n")).chmod(0o755)
    return Path(name).resolve()


def ptxas_that(name, body):
    """Answers questions as the real ptxas does, and runs `body` to assemble."""
    return script(name, f'[ "$1" = module.ptx ] || exec {PTXAS["13"]} "$@"\n{body}')


def slow_ir(steps=4000):
    """Takes seconds to compile."""
    body = "".join(
        f"%v{at + 1} = call double @llvm.sin.f64(double %v{at})\n" for at in range(steps)
    )
    return f"define double @slow(double %v0) {{\n{body}ret double %v{steps}\n}}\n"


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (answer := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return answer


def _status(pid):
    """The fields of /proc/PID/stat after the name; none once the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except OSError:
        return []


def children(pid):
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [child for child in pids if _status(child)[1:2] == [str(pid)]]


def is_running(pid):
    return _status(pid)[:1] not in ([], ["Z"])


def is_busy(pid):
    """Whether the process has used a tenth of a second."""
    return sum(map(int, _status(pid)[11:13])) >= 10
