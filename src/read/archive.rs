//! The bitcode in a static library or an rlib.

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

use super::{Input, is_bitcode};
use crate::diagnostic::{Diagnostic, Result};

pub fn bitcode_members<'a>(input: &'a Input) -> Result<Vec<(String, &'a [u8])>> {
    let damaged =
        |error| Diagnostic::invalid(format!("{} is a damaged archive: {error}", input.name));
    let mut members = Vec::new();
    for member in ArchiveFile::parse(&*input.bytes).map_err(damaged)?.members() {
        let member = member.map_err(damaged)?;
        let name = format!("{}({})", input.name, String::from_utf8_lossy(member.name()));
        let bytes = member.data(&*input.bytes).map_err(damaged)?;
        match Some(bytes).filter(|bytes| is_bitcode(bytes)).or_else(|| embedded_bitcode(bytes)) {
            Some(bitcode) => members.push((name, bitcode)),
            // rustc's own metadata holds no code.
            None if member.name().starts_with(b"lib.rmeta") => {}
            None => return Err(Diagnostic::invalid(format!("{name} is not LLVM bitcode")).into()),
        }
    }
    if members.is_empty() {
        return Err(Diagnostic::invalid(format!("{} holds no LLVM bitcode", input.name)).into());
    }
    Ok(members)
}

/// What `-fembed-bitcode` and rustc leave in an object file.
fn embedded_bitcode(object: &[u8]) -> Option<&[u8]> {
    let file = object::File::parse(object).ok()?;
    file.section_by_name(".llvmbc")?.data().ok().filter(|bytes| is_bitcode(bytes))
}
