//! Turns a crash into exit status 70 and a folder that reproduces it.
//!
//! A compile normally runs in this process, which is quickest. If it crashes, the command starts
//! over with LLVM in a worker, and so finds out what happened.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::arguments::Arguments;
use super::compile::Session;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::llvm::signals::{self, Shield};
use crate::{Input, Output};

/// Set in the process that has started over.
const MARK: &str = "LLPTX_HAS_CRASHED";

/// Options that name this machine's files, which the reproducer replaces or does without.
const LOCAL: &[&str] = &[
    "inputs",
    "output",
    "out_dir",
    "depfile",
    "header",
    "libraries",
    "openmp_runtime",
    "cache_dir",
    "ptx_version",
];

fn has_crashed() -> bool {
    std::env::var_os(MARK).is_some()
}

/// Returns whether LLVM may run in this process. A pipe cannot be read a second time.
pub fn arm<'a>(mut sources: impl Iterator<Item = &'a PathBuf>) -> bool {
    let is_plain = |path: &PathBuf| !super::files::is_standard(path) && path.is_file();
    let may = !has_crashed() && sources.all(is_plain);
    if may {
        signals::restart_on_crash(MARK);
    }
    may
}

/// Adds a reproducer to a bug.
pub fn judge(result: Result<Output>, session: &Session, inputs: &[Input]) -> Result<Output> {
    let mut error = match result {
        Ok(_) if has_crashed() => {
            Diagnostic::new(Kind::Internal, "the compiler crashed, though not on a second try")
                .into()
        }
        Err(error) if error.kind() == Kind::Internal => error,
        result => return result,
    };
    error.diagnostics[0].notes.push(match save(session, inputs) {
        Ok(folder) => {
            format!("the input and options that reproduce this bug are in {}", folder.display())
        }
        Err(problem) => format!("the input that reproduces this bug cannot be saved: {problem}"),
    });
    Err(error)
}

fn save(session: &Session, inputs: &[Input]) -> io::Result<PathBuf> {
    let _shield = Shield::raise();
    let private = || std::fs::Permissions::from_mode(0o700);
    let folder =
        tempfile::Builder::new().prefix("llptx-crash-").permissions(private()).tempdir()?;
    let mut words: Vec<OsString> = Vec::new();
    let mut copy = |option: &str, name: &str, bytes: &[u8]| {
        let extension = if crate::read::is_bitcode(bytes) { "bc" } else { "ll" };
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{}-{:.100}.{extension}", words.len(), stem.trim_matches(['<', '>']));
        words.push(format!("{option}{name}").into());
        std::fs::write(folder.path().join(name), bytes)
    };
    let options = &session.options;
    inputs.iter().try_for_each(|input| copy("", &input.name, &input.bytes))?;
    options.libraries.iter().try_for_each(|it| copy("--lib=", it.name(), it.bitcode()))?;
    options
        .openmp_runtime
        .iter()
        .try_for_each(|it| copy("--openmp-runtime=", it.name(), it.bitcode()))?;
    if let (Ok(target), []) = (session.compiler.target(options), &options.more_archs[..]) {
        words.push(format!("--ptx-version={}", target.ptx).into());
    }
    words.extend(options_given(&session.arguments.typed));

    let command = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()))
        .map_err(io::Error::other)?;
    let head =
        concat!("#!/bin/sh\n# llptx ", env!("CARGO_PKG_VERSION"), "\ncd \"$(dirname \"$0\")\"\n");
    let script = folder.path().join("reproduce.sh");
    std::fs::write(
        &script,
        [head.as_bytes(), b"exec \"${LLPTX:-llptx}\" --no-cache ", &command, b"\n"].concat(),
    )?;
    std::fs::set_permissions(script, private())?;
    Ok(folder.keep())
}

/// Each option that was typed, as one word.
fn options_given(typed: &[OsString]) -> Vec<OsString> {
    let command = Arguments::command();
    let matches = command.clone().get_matches_from(typed);
    let mut words = Vec::new();
    for option in command.get_arguments().filter(|it| !LOCAL.contains(&it.get_id().as_str())) {
        let (id, name) = (option.get_id().as_str(), option.get_long().unwrap_or_default());
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            let mut word = OsString::from(format!("--{name}"));
            if option.get_action().takes_values() {
                word.extend(["=".as_ref(), value]);
            }
            words.push(word);
        }
    }
    words
}
