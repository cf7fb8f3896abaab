//! A library: definitions that are linked only when something needs them.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::prepared::Prepared;
use crate::diagnostic::{Report, Result};
use crate::llvm::{Context, Linkage, Module};
use crate::read::{self, DEFAULT_LAYOUT};
use crate::unit::Unit;
use crate::{Compiler, DebugInfo, Error, Input, Options};

/// A library of device code, read once and usable by any number of compiles. Clones share it.
#[derive(Clone)]
pub struct Library(Arc<Contents>);

struct Contents {
    name: String,
    bitcode: Cow<'static, [u8]>,
    index: Index,
    hash: OnceLock<String>,
}

enum Index {
    /// The names that a user's library defines. It is linked as it is.
    Exports(FxHashSet<Box<[u8]>>),
    /// A library without state, whose functions can be prepared one by one.
    Prepared(Prepared),
    /// The same, for OpenCL builtins.
    Overloads(Prepared),
}

/// Bitcode that defines some of the names that were asked for.
pub enum Part<'a> {
    Whole(&'a [u8]),
    Prepared(Arc<[u8]>),
}

impl Compiler {
    /// Reads a library for [`Options::libraries`]. It may be text, bitcode or an archive.
    pub fn library(&self, input: &Input) -> std::result::Result<Library, Error> {
        self.protected(|| Library::read(input))
    }
}

impl Library {
    /// For trusted bitcode that writes only shared and weak variables.
    pub(super) fn stateless(name: &str, bitcode: Cow<'static, [u8]>) -> Self {
        let index = Index::Prepared(Prepared::default());
        Self(Arc::new(Contents { name: name.into(), bitcode, index, hash: OnceLock::new() }))
    }

    /// As [`Library::stateless`], for OpenCL builtins, whose names need not match exactly.
    pub(super) fn overloaded(name: &str, bitcode: Cow<'static, [u8]>) -> Self {
        let index = Index::Overloads(Prepared::default());
        Self(Arc::new(Contents { name: name.into(), bitcode, index, hash: OnceLock::new() }))
    }

    pub(super) fn has_overloads(&self) -> bool {
        matches!(self.0.index, Index::Overloads(_))
    }

    fn read(input: &Input) -> Result<Self> {
        let context = Context::new();
        if is_libdevice(&context, &input.bytes) {
            return Ok(Self::stateless(&input.name, input.bytes.to_vec().into()));
        }
        let context = Context::new();
        let options = Options::default().debug_info(DebugInfo::Full);
        let modules =
            read::inputs(&context, std::slice::from_ref(input), &options, &Report::default())?;
        let module = super::together(modules)?;
        let defined =
            module.symbols().filter(|symbol| !symbol.is_declaration() && !symbol.is_local());
        let exports = defined.map(|symbol| symbol.name_bytes().into()).collect();
        share_state(&module, FxBuildHasher.hash_one(&input.bytes));
        let contents = Contents {
            name: input.name.to_string(),
            bitcode: module.to_bitcode().into(),
            index: Index::Exports(exports),
            hash: OnceLock::new(),
        };
        Ok(Self(Arc::new(contents)))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The library as bitcode. Reading that gives an equal library.
    pub fn bitcode(&self) -> &[u8] {
        &self.0.bitcode
    }

    /// Tells this library from every other.
    pub(crate) fn hash(&self) -> &str {
        self.0.hash.get_or_init(|| blake3::hash(self.bitcode()).to_string())
    }

    pub(crate) fn is_stateless(&self) -> bool {
        matches!(self.0.index, Index::Prepared(_))
    }

    /// Takes the names that this library defines out of `wanted`.
    pub(super) fn provide(&self, unit: &Unit, wanted: &mut Vec<Vec<u8>>) -> Result<Vec<Part<'_>>> {
        match &self.0.index {
            Index::Exports(exports) => {
                let count = wanted.len();
                wanted.retain(|name| !exports.contains(&name[..]));
                Ok(Vec::from_iter((wanted.len() < count).then(|| Part::Whole(self.bitcode()))))
            }
            Index::Prepared(prepared) | Index::Overloads(prepared) => {
                Ok(prepared.take(unit, self, wanted)?.into_iter().map(Part::Prepared).collect())
            }
        }
    }
}

fn is_libdevice<'c>(context: &'c Context, bytes: &'c [u8]) -> bool {
    read::is_bitcode(bytes)
        && Module::open(context, bytes, DEFAULT_LAYOUT)
            .is_ok_and(|module| module.triple().ends_with("-gpulibs"))
}

/// A library may be linked more than once, as other libraries come to need it. Its private
/// variables must still exist once, so they get names that no other module has.
fn share_state(module: &Module, unique: u64) {
    for (number, variable) in module.variables().enumerate() {
        if variable.is_local() && !variable.is_read_only() {
            variable.set_name(&format!("{}${unique:x}${number}", variable.name()));
            variable.set_linkage(Linkage::LinkOnceOdr);
        }
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Library").field(&self.name()).finish()
    }
}
