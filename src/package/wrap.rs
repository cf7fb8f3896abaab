//! Host objects for images that were compiled elsewhere.

use object::{Architecture, Object, ObjectSymbol, SymbolKind};

use super::{Runtime, fatbin, host};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::{Compiler, Input, Options, Output, llvm, protected};

/// A symbol of a device image that the host is to know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// In the image.
    pub name: String,
    /// In an OpenMP program's host code.
    pub(super) host_name: String,
    pub kind: EntryKind,
}

/// What an [`Entry`] names. Variables have their size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Kernel,
    Variable(u64),
    Constant(u64),
    Managed(u64),
}

impl Entry {
    pub fn new(name: impl Into<String>, kind: EntryKind) -> Self {
        let name = name.into();
        Self { host_name: name.clone(), name, kind }
    }
}

impl Compiler {
    /// Makes a host object, or with [`Emit::HostIr`](crate::Emit::HostIr) its IR, that registers
    /// `image` and its `entries` with [`Options::runtime`].
    ///
    /// CUDA takes a fatbin, and HIP a bundle. OpenMP takes an ELF image, whose exported symbols
    /// are the entries if none are given.
    pub fn wrap(&self, image: &Input, entries: &[Entry], options: &Options) -> Result<Output> {
        protected(|| {
            let runtime = options.runtime.unwrap_or(Runtime::Cuda);
            check(runtime, image, entries)?;
            let (bytes, entries) = match runtime {
                Runtime::OpenMp => for_openmp(image, entries, options)?,
                _ => (image.bytes.to_vec(), entries.to_vec()),
            };
            let (binary, header) = host::build(runtime, &[bytes], &entries, &image.name, options)?;
            Ok(Output { binary, header, ..Output::default() })
        })
    }
}

fn check(runtime: Runtime, image: &Input, entries: &[Entry]) -> Result {
    use EntryKind::{Constant, Managed, Variable};
    if image.bytes.is_empty() {
        return Err(Diagnostic::invalid(format!("{} is empty", image.name)).into());
    }
    if runtime == Runtime::Cuda && !image.bytes.starts_with(&fatbin::MAGIC) {
        let error = Diagnostic::invalid(format!("{} is not a fatbin", image.name));
        return Err(error
            .help("make one with `--emit fatbin`, or choose another `--runtime`")
            .into());
    }
    let mut seen = rustc_hash::FxHashSet::default();
    for Entry { name, kind, .. } in entries {
        let problem = match kind {
            _ if name.is_empty() || name.contains('\0') => "is no symbol's name",
            _ if !seen.insert(name) => "is named twice",
            Variable(0) | Constant(0) | Managed(0) => "has no size",
            _ => continue,
        };
        return Err(Diagnostic::new(Kind::Usage, format!("the entry {name:?} {problem}")).into());
    }
    Ok(())
}

pub fn is_cubin(bytes: &[u8]) -> bool {
    const CUDA_MACHINE: [u8; 2] = 190u16.to_le_bytes();
    bytes.starts_with(b"\x7FELF") && bytes.get(18..20) == Some(&CUDA_MACHINE)
}

fn for_openmp(image: &Input, given: &[Entry], options: &Options) -> Result<(Vec<u8>, Vec<Entry>)> {
    let refuse = || {
        Diagnostic::invalid(format!(
            "{} is no cubin and no x86-64 or AArch64 shared object",
            image.name
        ))
        .note("libomptarget loads ELF images")
    };
    let file = object::File::parse(&*image.bytes).map_err(|_| refuse())?;
    let (triple, arch) = match file.architecture() {
        Architecture::X86_64 => ("x86_64-pc-linux-gnu", ""),
        Architecture::Aarch64 => ("aarch64-unknown-linux-gnu", ""),
        _ if is_cubin(&image.bytes) => ("nvptx64-nvidia-cuda", options.arch.name()),
        _ => return Err(refuse().into()),
    };
    let exported = file.symbols().chain(file.dynamic_symbols());
    let exported = exported
        .filter(|it| it.is_global() && !it.is_undefined() && it.kind() != SymbolKind::Section);
    let names: std::collections::BTreeSet<_> = exported.flat_map(|symbol| symbol.name()).collect();
    // The host's own entry says what each is.
    let found = names.into_iter().map(|name| Entry::new(name, EntryKind::Kernel));
    let entries = if given.is_empty() { found.collect() } else { given.to_vec() };
    Ok((llvm::offload_binary(&image.bytes, triple, arch), entries))
}
