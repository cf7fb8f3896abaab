//! Dependencies, in the part of make's syntax that ninja reads too.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::compile::Session;
use super::files::{Destination, is_standard};
use crate::Verify;
use crate::diagnostic::{Diagnostic, Kind, Result};

pub fn rule(session: &Session, destination: &Destination, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let Some(output) = destination.path() else {
        return Err(Diagnostic::new(Kind::Usage, "a depfile needs an output file").into());
    };
    let (toolkit, options) = (session.compiler.toolkit(), &session.options);
    let uses_ptxas =
        options.verify != Verify::Off || options.needs_ptxas() || options.ptx_version.is_none();
    let ptxas = toolkit.ptxas().filter(|_| uses_ptxas).map(|ptxas| ptxas.path());
    let given = inputs.iter().chain(session.libraries()).map(PathBuf::as_path);
    let mut rule = escape(output)?;
    rule.push(b':');
    for path in given.filter(|path| !is_standard(path)).chain(toolkit.libdevice()).chain(ptxas) {
        rule.push(b' ');
        rule.extend(escape(path)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escape(path: &Path) -> Result<Vec<u8>> {
    let mut escaped = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'$' => escaped.push(b'$'),
            b' ' | b'#' | b':' => escaped.push(b'\\'),
            // These begin a recipe, an assignment, a pattern or a new line, however they are quoted.
            ..b' ' | b';' | b'=' | b'|' | b'%' | b'\\' => {
                let message =
                    format!("a depfile cannot name {path:?}, which has {:?}", char::from(byte));
                return Err(Diagnostic::invalid(message).into());
            }
            _ => {}
        }
        escaped.push(byte);
    }
    Ok(escaped)
}
