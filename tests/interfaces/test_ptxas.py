"""Verification, reports, budgets and remarks, through the command."""

import json
import re
from pathlib import Path

import pytest
from support import PTXAS, SAMPLES, TRITON, llptx, ptxas_that, run, script, write

BAD_ASM = """define void @helper() {
  call void asm sideeffect "bogus.op;", ""()
  ret void
}
define ptx_kernel void @_Z6kernelv() {
  call void @helper()
  ret void
}
"""

FOREIGN = """/* .target sm_20 */ .version 8.0 // by hand
.target sm_90a
.address_size 64
.file 1 "mine.cu"
.visible .entry mine() .maxntid 32, 2 {
  .loc 1 7 0
  ret;
}
"""

SAXPY = "saxpy.ll"
COSTLY = TRITON / "attention.ll"


@pytest.fixture(autouse=True)
def sample(temporary):
    """A copy, because an output goes beside its input."""
    write(SAXPY, (SAMPLES / SAXPY).read_text())


@pytest.fixture(params=PTXAS)
def ptxas(request):
    return f"--ptxas={PTXAS[request.param]}"


def test_each_release_gets_ptx_that_it_reads():
    for release, version in ("12.9", "8.8"), ("13", "9.0"):
        done = llptx(SAXPY, "--verify=on", "-o-", "--ptxas", PTXAS[release])
        assert f".version {version}\n" in done.stdout and done.stderr == ""


def test_verify_reads_any_ptx(ptxas, temporary):
    assert llptx("verify", ptxas, write("good.ptx", FOREIGN)).stderr == ""
    (mine,) = json.loads(llptx("verify", ptxas, "--json", "-", input=FOREIGN).stdout)["resources"]
    assert (mine["arch"], mine["occupancy"]["block_size"]) == ("sm_90a", 64)
    bad = write("-bad $(name).ptx", FOREIGN.replace("ret;", "oops;"))
    said = llptx("verify", ptxas, "--", "good.ptx", bad, SAXPY, status=1).stderr
    assert f"{bad}:7:3" in said and "oops;" in said and "in `mine` (mine.cu:7)" in said
    assert "saxpy.ll is not PTX" in said and "good.ptx" not in said
    assert not list(temporary.iterdir())


def test_undefined_symbols_need_c(ptxas):
    ir = "declare void @later()\ndefine ptx_kernel void @k() { call void @later()\n ret void }"
    llptx(write("k.ll", ir), "-c", ptxas)
    assert "add `-c`" in llptx("verify", ptxas, "k.ptx", status=1).stderr
    llptx("verify", ptxas, "-c", "k.ptx")


@pytest.mark.parametrize("mode", ["-O3", "-O0", "--isolated"])
def test_errors_lead_back_to_the_ir(ptxas, mode):
    said = llptx(write("k.ll", BAD_ASM), ptxas, mode, status=1).stderr
    assert re.search(r"\d+ \|\s+bogus.op;", said) and "in inline assembly in `" in said
    assert "from `helper`, at k.ll:2:3" in said
    assert not Path("k.ptx").exists()


def clang(source):
    flags = [
        "--target=nvptx64-nvidia-cuda",
        "-march=sm_75",
        "--cuda-feature=+ptx70",
        "-nogpulib",
        "-g",
        "-O2",
    ]
    raw = ["-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
    run("clang-22", *flags, *raw, write("source.c", source), "-o", "source.ll")
    return "source.ll"


def test_errors_lead_back_to_the_source():
    ir = clang('[[clang::nvptx_kernel]] void k(void) {\n  __asm__ volatile("bogus.op;");\n}')
    assert "(source.c:2)" in llptx(ir, status=1).stderr


def test_warnings_and_flags(ptxas):
    assert "warning: ptxas: For profile" in llptx(SAXPY, ptxas, "-Xptxas", "-maxrregcount=8").stderr
    assert "remark: ptxas: Used" in llptx(SAXPY, ptxas, "-Xptxas=-O1,-v", "-o", "a.ptx").stderr
    assert (
        "Unknown option"
        in llptx(SAXPY, ptxas, "-Xptxas", "$(false)", "-Xptxas=--no", status=1).stderr
    )


def test_an_old_ptxas():
    old = ["--ptxas", PTXAS["12.9"], "--arch=sm_110"]
    (line,) = llptx(SAXPY, *old).stderr.splitlines()
    assert "not checked" in line and "too old for sm_110" in line
    assert "too old" in llptx(SAXPY, *old, "--verify=on", status=1).stderr
    assert "too old" in llptx("verify", *old[:2], "saxpy.ptx", status=1).stderr
    assert (
        "no longer supports sm_60" in llptx(SAXPY, "--arch=sm_60", "--emit=cubin", status=1).stderr
    )


@pytest.mark.parametrize(
    ("make", "body", "message"),
    [
        (script, "echo hello", "is not ptxas"),
        (script, "sleep 60", "seems to hang"),
        (ptxas_that, "sleep 60", "seems to hang"),
        (ptxas_that, "kill -SEGV $$", "crashed (signal: 11"),
        (ptxas_that, "exit 3", "without naming an error"),
        (ptxas_that, "exit 0", "no whole cubin"),
    ],
)
def test_a_broken_ptxas(make, body, message, temporary):
    fake = make("fake", body)
    assert message in llptx(SAXPY, "--ptxas", fake, "--ptxas-timeout=1", status=1).stderr
    assert not list(temporary.iterdir()) and not Path("saxpy.ptx").exists()


def test_the_folder_is_private():
    spy = ptxas_that("spy", f'stat -c %a . >{Path.cwd()}/mode; exec {PTXAS["13"]} "$@"')
    llptx(SAXPY, "--ptxas", spy)
    assert Path("mode").read_text() == "700\n"


def test_the_report_is_what_ptxas_says(ptxas):
    flags = ["--arch=sm_80", ptxas, "--report", "-Xptxas=-O1"]
    for source in SAMPLES / "reverse.ll", SAMPLES / "sigmoid.ll", COSTLY:
        table = llptx(
            source, *flags, "--launch-bounds=*=max_registers=64", "--emit=json", "-o", "k.json"
        ).stdout
        output = json.loads(Path("k.json").read_text())
        (used,) = output["resources"]
        log = run(
            ptxas.split("=")[1], "-arch=sm_80", "-v", "-O1", write("k.ptx", output["ptx"])
        ).stderr
        for field, words in {
            "registers": "registers",
            "barriers": "barriers",
            "stack_bytes": "bytes stack frame",
            "spill_store_bytes": "bytes spill stores",
            "spill_load_bytes": "bytes spill loads",
            "shared_bytes": "bytes smem",
            "constant_bytes": r"bytes cmem\[0\]",
        }.items():
            assert used[field] == int([*re.findall(rf"(\d+) {words}", log), 0][0]), field
        assert table.splitlines()[1].split()[:2] == ["sm_80", str(used["registers"])]
    assert used["spill_store_bytes"] > 0


def test_names_are_demangled():
    ir = write("k.ll", "define ptx_kernel void @_ZN2ns4fillEPi(ptr %p) { ret void }")
    assert llptx(ir, "--report").stdout.endswith("ns::fill(int*)\n")


def test_budgets():
    llptx(SAXPY, "--max-registers=32", "--deny-spills", "-o", "fits.ptx")
    assert "the budget is 2" in llptx(SAXPY, "--max-registers=2", "-o", "no.ptx", status=1).stderr
    assert "the budget is 2" in llptx("verify", "fits.ptx", "--max-registers=2", status=1).stderr
    tight = ["--arch=sm_80", "--launch-bounds=*=max_registers=64", "-o", "no.ptx"]
    assert "spills" in llptx(COSTLY, *tight, "--deny-spills", status=1).stderr
    assert not Path("no.ptx").exists()


def test_remarks():
    ir = clang("""void use(int *);
        [[clang::nvptx_kernel]] void k(int *out, int n) {
          int indexed[64], passed[2], promoted[2] = {n, n};
          for (int i = 0; i < 64; ++i) indexed[i] = out[i];
          use(passed);
          #pragma clang loop unroll(full)
          for (int i = 0; i < n; ++i) out[i] = indexed[out[i]] + promoted[1];
          #pragma unroll 1
          for (int i = 0; i < n; ++i) out[out[i]] = i;
          #pragma unroll
          for (int i = 0; i < 4; ++i) out[i] += n;
        }""")
    done = llptx(ir, "-c", "--remarks", "--diagnostics=json", "-o-")
    remarks = [json.loads(line) for line in done.stderr.splitlines()]
    expected = [
        ("256 bytes", "indexed by", 7),
        ("8 bytes", "`use`", 5),
        ("unrolled", "trip count", 7),
    ]
    assert len(remarks) == len(expected)
    for remark, (what, why, line) in zip(remarks, expected):
        assert remark["kind"] == "remark" and what in remark["message"] and why in remark["message"]
        assert f"`k` (source.c:{line})" in remark["notes"][0]
    assert done.stdout == llptx(ir, "-c", "-o-").stdout
