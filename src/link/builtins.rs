//! The libraries that every compile can draw on.

use std::sync::OnceLock;

use super::Library;
use crate::diagnostic::{Diagnostic, Result};
use crate::{Kind, Toolkit};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtins.bc"));

#[derive(Default)]
pub struct Builtins {
    libdevice: OnceLock<Result<Option<Library>>>,
    runtime: OnceLock<Library>,
}

impl Builtins {
    /// NVIDIA's math library, if the toolkit has it.
    pub fn libdevice(&self, toolkit: &Toolkit) -> Result<Option<&Library>> {
        let read = || {
            let Some(path) = toolkit.libdevice() else { return Ok(None) };
            let name = path.display().to_string();
            let bitcode = std::fs::read(path).map_err(|error| {
                Diagnostic::new(Kind::Toolkit, format!("cannot read libdevice at {name}: {error}"))
            })?;
            Ok(Some(Library::stateless(&name, bitcode.into())))
        };
        self.libdevice.get_or_init(read).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// llptx's own support code, from `runtime/builtins/`.
    pub fn runtime(&self) -> &Library {
        self.runtime.get_or_init(|| Library::stateless("llptx's runtime", RUNTIME.into()))
    }
}
