"""What build systems use, and what a crash, Ctrl-C or a full disk leaves behind."""

import json
import os
import pty
import random
import re
import resource
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import (
    LLPTX,
    PROJECT,
    PTXAS,
    SAMPLES,
    SAXPY,
    TRITON,
    children,
    is_busy,
    is_running,
    llptx,
    ptxas_that,
    run,
    slow_ir,
    wait_for,
    write,
)


def test_one_bad_file_does_not_stop_the_others():
    good = sorted(SAMPLES.glob("*.ll"))
    bad = [write("bad.ll", "oops"), "absent.ll"]
    said = llptx(
        *bad, *good, "--arch=sm_80", "--out-dir=out/deep", "--depfile=all.d", status=1
    ).stderr
    assert said.count("error: ") == 2 and "\r" not in said
    for source in good:
        alone = llptx(source, "--arch=sm_80", "--verify=off", "-o-").stdout
        assert Path(f"out/deep/{source.stem}.ptx").read_text() == alone
    assert len(Path("all.d").read_text().splitlines()) == len(os.listdir("out/deep")) == len(good)
    twin = shutil.copy(SAXPY, ".")
    assert "both be written" in llptx(SAXPY, twin, "--out-dir=out", status=2).stderr


def on_a_terminal(*words, **env):
    ours, theirs = pty.openpty()
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", **env}
    with subprocess.Popen([LLPTX, *words], stderr=theirs, env=env) as process:
        process.wait()
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    return shown


def test_a_terminal_gets_progress_and_colour():
    words = [SAXPY, write("bad.ll", "oops"), "--out-dir=out", "--verify=off"]
    shown = on_a_terminal(*words)
    assert "] 1/2" in shown and "\x1b[" in shown and shown.endswith("\r")
    assert "\x1b" not in on_a_terminal(*words, NO_COLOR="1")
    assert "\x1b" not in on_a_terminal("--wrong", NO_COLOR="1")


def test_make_reads_the_depfile():
    source, library = shutil.copy(SAXPY, "a b#$c:.ll"), write("lib.ll", "@v = global i8 0")
    llptx(source, "--lib", library, "-o", "out put.ptx", "--depfile=k.d")
    write("Makefile", "include k.d\nout\\ put.ptx:\n\t@:\n")
    run("make", "--question")
    for changed in source, library:
        os.utime(changed, (2**32, 2**32))
        run("make", "--question", status=1)
        os.utime(changed, (0, 0))
    for name in "a\nall: evil", "a;evil", "a=b":
        refused = llptx(shutil.copy(SAXPY, name), "-o", "no.ptx", "--depfile=no.d", status=1)
        assert "cannot name" in refused.stderr
    assert not Path("no.d").exists() and not Path("no.ptx").exists()


def test_response_files():
    write("inner", "--arch sm_90\r\n")
    write("outer", f"\ufeff'{shutil.copy(SAXPY, 'a b.ll')}' @inner\n-o \"c d.ptx\"")
    llptx("@outer")
    assert ".target sm_90" in Path("c d.ptx").read_text()
    for name in write("loop", "@loop"), write("open", "'quote"), "absent":
        assert "response file" in llptx(f"@{name}", status=2).stderr


def test_json_stays_json():
    name = write('"\\\n\udcff.ll', 'define ptx_kernel void @"a\\22\\0A\\FF"() { ret void }')
    done = llptx(name, "--emit=json", "--diagnostics=json", "-o-")
    assert json.loads(done.stdout)["kernels"][0]["ir_name"] == 'a"\n\ufffd'
    assert json.loads(done.stderr)["kind"] == "warning"
    error = json.loads(llptx(write(name, "\noops"), "--diagnostics", "json", status=1).stderr)
    assert (error["kind"], error["location"]["line"]) == ("invalid", 2) and "oops" in error[
        "rendered"
    ]
    assert json.loads(llptx("--diagnostics=json", "--wrong", status=2).stderr)["kind"] == "usage"


def test_completions_the_man_page_and_the_reference():
    run("bash", "-n", write("completion", llptx("completions", "bash").stdout))
    for shell in "bash", "zsh", "fish":
        assert "deny-spills" in llptx("completions", shell).stdout
    assert re.search(r"^\.TH llptx 1.*deny\\-spills", llptx("man").stdout, re.MULTILINE | re.DOTALL)
    helps = "".join(llptx(*command, "--help").stdout for command in ([], ["verify"], ["wrap"]))
    reference = (PROJECT / "docs/cli.md").read_text()
    assert [flag for flag in re.findall(r"--[a-z-]+", helps) if flag not in reference] == []


@pytest.mark.parametrize("words", [[SAXPY, "-o-", "--report"], ["man"], ["--help"], ["targets"]])
def test_a_closed_pipe_is_no_error(words):
    reader, writer = os.pipe()
    os.close(reader)
    assert (
        subprocess.run([LLPTX, *words], stdout=writer, stderr=writer, check=False).returncode == 0
    )
    os.close(writer)


def start(*words):
    # A shell's background jobs ignore Ctrl-C.
    listening = ["env", "--default-signal=INT"]
    return subprocess.Popen([*listening, LLPTX, *words], stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("isolated", [False, True])
def test_a_crash_leaves_a_reproducer(isolated, temporary):
    source = write("slow.ll", slow_ir(1000))
    process = start(source, "-O2", "--arch=sm_86", "--verify=off", *["--isolated"] * isolated)
    victim = wait_for(lambda: children(process.pid))[0] if isolated else process.pid
    wait_for(lambda: is_busy(victim))
    os.kill(victim, signal.SIGSEGV)
    said = process.communicate()[1]
    (folder,) = temporary.iterdir()
    assert process.returncode == 70 and "crashed" in said and str(folder) in said
    assert os.listdir() == [source]
    assert "--opt-level=2" in (folder / "reproduce.sh").read_text()
    run(folder / "reproduce.sh", env={"LLPTX": LLPTX})
    assert ".target sm_86" in (folder / "0-slow.ptx").read_text()


def test_damaged_bitcode_is_refused():
    """Some of these crash LLVM's reader."""
    sample = write(
        "sample.ll", (TRITON / "vector_add.ll").read_text().replace("nvvm.reqntid", "unknown")
    )
    bitcode, choose = (
        run("llvm-as-22", sample, "-o", "-", errors=None).stdout,
        random.Random(1).randrange,
    )
    names = [f"{index}.bc" for index in range(300)]
    for name in names:
        damaged = bytearray(bitcode)
        damaged[choose(4, len(damaged))] ^= 1 << choose(8)
        Path(name).write_bytes(damaged)
    flags = ["--verify=off", "--memory-limit=2G"]
    said = llptx(*names, *flags, "--out-dir=out", status=1).stderr
    crashers = re.findall(r"(\d+\.bc) is damaged bitcode", said)
    assert crashers
    assert "reader crashed" in llptx(crashers[0], status=1).stderr


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_during_ptxas(sent, temporary):
    fake = ptxas_that(
        "fake", f"sleep 60 &\necho $! >{Path.cwd()}/new\ncd {Path.cwd()}\nmv new pid\nwait"
    )
    process = start(SAXPY, "--ptxas", fake, "--emit=fatbin", "--arch=sm_80", "-o", "k.fatbin")
    wait_for(Path("pid").exists)
    process.send_signal(sent)
    assert process.communicate()[1] == "" and process.returncode == -sent
    wait_for(lambda: not is_running(int(Path("pid").read_text())))
    assert not list(temporary.iterdir()) and sorted(os.listdir()) == ["fake", "pid"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(sent):
    process = start(write("slow.ll", slow_ir(20_000)), "--isolated", "--cache-dir=cache")
    (worker,) = wait_for(lambda: [child for child in children(process.pid) if is_busy(child)])
    process.send_signal(sent)
    assert process.communicate()[1] == "" and process.returncode == -sent
    wait_for(lambda: not is_running(worker))
    assert os.listdir() == ["slow.ll"]


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


def test_a_full_disk(temporary):
    write("k.ptx", "old")
    for flags in ["--verify=off", "--cache-dir=cache"], ["--verify=on"]:
        assert (
            "cannot write"
            in llptx(SAXPY, *flags, "-o", "k.ptx", status=1, preexec_fn=small_disk).stderr
        )
    assert Path("k.ptx").read_text() == "old" and sorted(os.listdir()) == ["cache", "k.ptx"]
    assert not entries() and not list(temporary.iterdir())
    assert "No space" in llptx(SAXPY, "-o", "/dev/full", status=1).stderr
    assert "cannot write" in llptx(SAXPY, "-o", "absent/k.ptx", status=1).stderr


def entries():
    return [path for path in Path("cache").glob("*/*") if path.name != "size"]


def cached(*words, source=SAXPY):
    """Whether the result came from the cache, and the result."""
    done = llptx(source, "--time", "--verify=off", "-o-", *words, env={"LLPTX_CACHE_DIR": "cache"})
    assert "warning" not in done.stderr
    return "cache" in done.stderr, done.stdout


def test_the_cache_is_shared_private_and_versioned():
    assert "cache" not in llptx(SAXPY, "--time", "-o-").stderr
    (_, ptx) = cached()
    assert cached() == (True, ptx) and cached("--no-cache") == (False, ptx)
    (entry,) = entries()
    assert entry.read_bytes().startswith(b"llptx cache entry 1\n")
    assert [path.stat().st_mode & 0o777 for path in (entry, entry.parent)] == [0o600, 0o700]
    entry.chmod(0o666)
    assert cached() == (False, ptx)


def test_the_key_covers_the_tools():
    ptxas = ptxas_that("ptxas", f'exec {PTXAS["13"]} "$@"')
    libdevice, library = Path(write("libdevice", "")), Path(write("lib.ll", "@v = global i8 0"))
    flags = ["--ptxas", ptxas, "--libdevice", libdevice, "--lib", library]
    cached(*flags)
    for changed, text in (ptxas, "#"), (libdevice, "x"), (library, "@w = global i8 0"):
        changed.write_text(f"{changed.read_text()}\n{text}\n")
        assert [cached(*flags)[0] for _ in range(2)] == [False, True]
    # The wheel's command is another build.
    words = [SAXPY, "--time", "--verify=off", "-o-", "--cache-dir=cache", *flags]
    assert ["cache" in run(command, *words).stderr for command in (LLPTX, "llptx")] == [True, False]


def test_damage_costs_a_compile():
    (_, ptx) = cached()
    (entry,) = entries()
    whole, choose = entry.read_bytes(), random.Random(1).randrange
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (0, 30, 70, len(whole) - 20)
    ]
    for damaged in b"", whole[: choose(len(whole))], whole + b"x", *flipped:
        entry.write_bytes(damaged)
        assert [cached(), cached()] == [(False, ptx), (True, ptx)]
    # Another key's entry is no better.
    cached("-O0")
    (other,) = set(entries()) - {entry}
    other.replace(entry)
    assert cached() == (False, ptx)
    assert cached("--cache-dir", write("file", "")) == (False, ptx)


def test_the_cache_is_bounded_across_processes():
    def check(index):
        ptx = cached("--cache-size=12K", f"--launch-bounds=saxpy={index % 20 + 1}")[1]
        assert f".maxntid {index % 20 + 1}," in ptx

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(check, range(80)))
    assert 0 < sum(entry.stat().st_size for entry in entries()) <= 12 << 10
