//! Where things are, and how to run other programs.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).expect("this crate is in tests/").join(path)
}

/// A folder for files that outlive a run.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| project("target"), PathBuf::from);
    let folder = target.join("differential").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A file of NVIDIA's toolkit.
pub fn cuda(path: &str) -> Result<PathBuf> {
    let home = env::var_os("CUDA_HOME").context("CUDA_HOME is not set")?;
    let file = Path::new(&home).join(path);
    ensure!(file.exists(), "{} is missing", file.display());
    Ok(file)
}

/// One of LLVM 22's tools.
pub fn llvm(tool: &str) -> Result<Command> {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    if FOLDER.get().is_none() {
        let printed = run(Command::new("llvm-config-22").arg("--bindir"), b"")?;
        _ = FOLDER.set(String::from_utf8(printed)?.trim().into());
    }
    Ok(Command::new(FOLDER.wait().join(tool)))
}

/// Feeds `input` to a command, and returns its output.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    let name = command.get_program().display().to_string();
    let output = command.stdin(file).output().with_context(|| format!("cannot run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} ended with {}:\n{errors:.1000}", output.status);
    Ok(output.stdout)
}

/// The entries of a folder with this extension, sorted.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().unwrap_or_default() == extension);
    paths.sort();
    Ok(paths)
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A file name that stands for `contents`.
pub fn fingerprint(contents: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(contents))
}
