"""The C interface, and the examples of the embedding guide."""

import os
import re
import shutil
import sys
from pathlib import Path

from support import HERE, PROJECT, RELEASE, run, write

GUIDE = (PROJECT / "docs/embedding.md").read_text()


def build(source):
    """Compiles as a user would, against an installed tree whose path has a space."""
    prefix = Path("my prefix").resolve()
    for folder in "lib/pkgconfig", "include":
        (prefix / folder).mkdir(parents=True)
    shutil.copy(RELEASE / "libllptx.so", prefix / "lib")
    shutil.copy(PROJECT / "bindings/c/llptx.pc", prefix / "lib/pkgconfig")
    shutil.copy(PROJECT / "bindings/c/include/llptx.h", prefix / "include")
    os.symlink(prefix, "prefix")
    found = {"PKG_CONFIG_PATH": "prefix/lib/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "llptx", env=found).stdout.split()
    strict = ["-std=gnu11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-g", "-pthread"]
    run("cc", *strict, source, *flags, f"-Wl,-rpath,{prefix}/lib", "-o", "program")
    return "./program"


def test_a_client_is_quiet_and_clean():
    program = build(HERE / "client.c")
    done = run(program)
    assert done.stdout + done.stderr == ""
    leaks = ["--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]
    run("valgrind", "--quiet", "--error-exitcode=9", *leaks, program)


def test_the_header_serves_cxx():
    source = write("a.cpp", "#include <llptx.h>\nint main() { return !llptx_version(); }\n")
    found = {"PKG_CONFIG_PATH": PROJECT / "bindings/c"}
    flags = run("pkg-config", "--cflags", "--libs", "llptx", env=found).stdout.split()
    run("c++", "-Wall", "-Werror", source, f"-L{RELEASE}", f"-Wl,-rpath,{RELEASE}", *flags)
    run("./a.out")


def test_the_guides_c():
    (example,) = re.findall(r"```c\n(.*?)```", GUIDE, re.DOTALL)
    assert ".entry fill" in run(build(write("example.c", example))).stdout


def test_the_guides_python():
    examples = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    assert len(examples) >= 2
    for example in examples:
        assert run(sys.executable, write("example.py", example)).stderr == ""


def test_the_rust_example_runs_or_says_why_not():
    said = run(RELEASE / "examples/launch").stdout
    assert "[2.5, 5.0, 7.5, 10.0]" in said or ".entry scale" in said and "no NVIDIA driver" in said
