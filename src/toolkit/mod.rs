//! NVIDIA's tools: finding them, and running ptxas.

mod discover;
mod messages;
mod process;
mod ptx;
mod ptxas;
mod verify;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use messages::{Message, diagnostics};
pub use ptx::{Header, PtxLine, block_sizes, site_of};
pub use ptxas::Ptxas;
pub use verify::{verify_output, verify_text};

use crate::PtxVersion;
use crate::cache::file_identity;
use crate::diagnostic::{Diagnostic, Kind, Result};

/// ptxas and libdevice. Each is looked for when first needed, unless its path is given.
#[derive(Debug, Default)]
pub struct Toolkit {
    ptxas: OnceLock<Option<Ptxas>>,
    libdevice: OnceLock<Option<PathBuf>>,
    libdevice_identity: OnceLock<Option<String>>,
}

impl Toolkit {
    /// How to get both tools.
    pub const INSTALL: &str =
        "run `pip install nvidia-cuda-nvcc nvidia-nvvm`, or set CUDA_HOME to a CUDA toolkit";

    /// The tools at these paths, which must exist. One that is not given is looked for.
    pub fn at(ptxas: Option<PathBuf>, libdevice: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = ptxas.iter().chain(&libdevice).find(|path| !path.is_file()) {
            let message = format!("there is no file {}", path.display());
            return Err(Diagnostic::new(Kind::Toolkit, message).into());
        }
        let toolkit = Self::default();
        let toolkit = if ptxas.is_some() { toolkit.with_ptxas(ptxas) } else { toolkit };
        Ok(if libdevice.is_some() { toolkit.with_libdevice(libdevice) } else { toolkit })
    }

    /// Uses this ptxas, or none.
    #[must_use]
    pub fn with_ptxas(self, path: Option<PathBuf>) -> Self {
        Self { ptxas: path.map(Ptxas::new).into(), ..self }
    }

    /// Uses this libdevice, or none.
    #[must_use]
    pub fn with_libdevice(self, path: Option<PathBuf>) -> Self {
        Self { libdevice: path.into(), libdevice_identity: OnceLock::new(), ..self }
    }

    /// The assembler, if there is one.
    pub fn ptxas(&self) -> Option<&Ptxas> {
        let find = || discover::find(&["bin/ptxas"]).next().map(Ptxas::new);
        self.ptxas.get_or_init(find).as_ref()
    }

    /// NVIDIA's math library, if there is one.
    pub fn libdevice(&self) -> Option<&Path> {
        let find = || discover::find(&["nvvm/libdevice/libdevice.10.bc"]).next();
        let path = self.libdevice.get_or_init(find).as_deref();
        // A compiler reads the file once, so the cache must go by the file as it was then.
        self.libdevice_identity.get_or_init(|| path.map(file_identity));
        path
    }

    pub(crate) fn libdevice_identity(&self) -> Option<&str> {
        self.libdevice().and(self.libdevice_identity.get()?.as_deref())
    }

    /// The files that may be NVIDIA's libNVVM, in the order of search.
    #[doc(hidden)]
    pub fn libnvvm_candidates() -> impl Iterator<Item = PathBuf> {
        discover::find(&["lib/libnvvm.so.4", "nvvm/lib64/libnvvm.so.4", "nvvm/lib64/libnvvm.so"])
    }

    /// The newest PTX that both LLVM and ptxas know, if there is a working ptxas.
    pub fn newest_ptx(&self) -> Option<PtxVersion> {
        self.ptxas()?.newest_ptx().ok()
    }
}
