//! Finding and running ptxas and libdevice.

use std::fs;
use std::process::Command;

use super::{Folder, KERNEL, has, stores_seven};
use crate::support::{feed, filter, in_project, text};

crate::trials!(
    reports_a_rejection_by_ptxas,
    works_without_a_toolkit,
    finds_the_toolkit_in_each_place
);

fn reports_a_rejection_by_ptxas() {
    let folder = Folder::with(&[(
        "kernel.ll",
        &KERNEL.replace("ret void", "call void asm sideeffect \"bogus.op;\", \"\"()\nret void"),
    )]);
    has(&folder.fails(1, "kernel.ll"), "'.op'");
    assert!(!folder.0.path().join("kernel.ptx").exists());
    has(&folder.ptx("kernel.ll --verify=off"), "bogus.op;");
}

/// A copy of the command outside the checkout, with nothing in its environment.
fn alone(folder: &Folder, words: &str) -> Command {
    let copy = folder.0.path().join("llptx");
    if !copy.exists() {
        filter(Command::new("cp").arg(env!("CARGO_BIN_EXE_llptx")).arg(&copy), b"");
    }
    let mut command = Command::new(copy);
    command
        .current_dir(&folder.0)
        .env_clear()
        .env("HOME", folder.0.path())
        .args(words.split_whitespace());
    command
}

fn works_without_a_toolkit() {
    let compiler = llptx::Compiler::with_toolkit(
        llptx::Toolkit::default().with_ptxas(None).with_libdevice(None),
    );
    let compile = |ir: &[u8], verify| {
        compiler.compile(&[llptx::Input::new("in", ir)], &llptx::Options::default().verify(verify))
    };
    let output = compile(KERNEL.as_bytes(), llptx::Verify::Auto).unwrap();
    stores_seven(output.ptx());
    has(&output.warnings[0].message, "not checked");
    has(&compile(KERNEL.as_bytes(), llptx::Verify::On).unwrap_err().to_string(), "no ptxas");
    let sigmoid = fs::read(in_project("ptx-samples/sigmoid.ll")).unwrap();
    has(
        &compile(&sigmoid, llptx::Verify::Off).unwrap_err().to_string(),
        "`__nv_expf` is in libdevice, which was not found",
    );
}

fn finds_the_toolkit_in_each_place() {
    let folder = Folder::with(&[]);
    let places = [
        ("CUDA_HOME", "home", "home"),
        ("CUDA_PATH", "path", "path"),
        ("PATH", "opt/bin", "opt"),
        ("VIRTUAL_ENV", "venv", "venv/lib/python3.12/site-packages/nvidia/cu13"),
        ("CONDA_PREFIX", "conda", "conda"),
    ];
    for (_, _, root) in places {
        folder.write(format!("{root}/nvvm/libdevice/libdevice.10.bc"), "");
        folder.write(format!("{root}/bin/ptxas"), "");
    }
    // Each wins over all that follow it.
    for (index, (_, _, root)) in places.iter().enumerate() {
        let variables =
            places[index..].iter().map(|(name, value, _)| (name, folder.0.path().join(value)));
        let report = text(&feed(alone(&folder, "doctor").envs(variables), b"").stdout);
        has(&report, &format!("/{root}/bin/ptxas"));
        has(&report, &format!("/{root}/nvvm/libdevice/"));
    }
    has(
        &text(&feed(&mut alone(&folder, "doctor --libdevice opt/bin/ptxas"), b"").stdout),
        "libdevice  opt/bin/ptxas",
    );
}
