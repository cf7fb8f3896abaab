//! NVIDIA's tools: finding them, and checking PTX with ptxas.

mod discover;
mod ptxas;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use ptxas::Ptxas;

use crate::diagnostic::{Diagnostic, Report, Result};
use crate::unit::Job;
use crate::{Kind, PtxVersion, Verify};

/// ptxas and libdevice. Each is looked for when first needed, unless its path is given.
#[derive(Debug, Default)]
pub struct Toolkit {
    ptxas: OnceLock<Option<Ptxas>>,
    libdevice: OnceLock<Option<PathBuf>>,
}

impl Toolkit {
    /// How to get both tools.
    pub const INSTALL: &str =
        "run `pip install nvidia-cuda-nvcc nvidia-nvvm`, or set CUDA_HOME to a CUDA toolkit";

    /// Uses this ptxas, or none.
    #[must_use]
    pub fn with_ptxas(self, path: Option<PathBuf>) -> Self {
        Self { ptxas: path.map(Ptxas::new).into(), ..self }
    }

    /// Uses this libdevice, or none.
    #[must_use]
    pub fn with_libdevice(self, path: Option<PathBuf>) -> Self {
        Self { libdevice: path.into(), ..self }
    }

    pub fn ptxas(&self) -> Option<&Ptxas> {
        self.ptxas.get_or_init(|| discover::find("bin/ptxas").map(Ptxas::new)).as_ref()
    }

    pub fn libdevice(&self) -> Option<&Path> {
        self.libdevice.get_or_init(|| discover::find("nvvm/libdevice/libdevice.10.bc")).as_deref()
    }

    /// The newest PTX that both LLVM and ptxas know, if there is a working ptxas.
    pub fn newest_ptx(&self) -> Option<PtxVersion> {
        self.ptxas()?.newest_ptx().ok()
    }
}

/// Checks `ptx` as the options ask, and returns whether ptxas accepted it.
pub fn verify(job: Job, ptx: &str, report: &Report) -> Result<bool> {
    if job.options.verify == Verify::Off {
        return Ok(false);
    }
    let obstacle = match job.compiler.toolkit().ptxas() {
        None => format!("there is no ptxas; {}", Toolkit::INSTALL),
        Some(ptxas) => match ptxas.choose_arch(job.target, ptx)? {
            Ok(arch) => return ptxas.check(ptx, &arch, job.options.relocatable).map(|()| true),
            Err(obstacle) => obstacle,
        },
    };
    if job.options.verify == Verify::On {
        return Err(Diagnostic::new(
            Kind::Toolkit,
            format!("the PTX cannot be checked: {obstacle}"),
        )
        .into());
    }
    report.warn(format!("the PTX was not checked: {obstacle}"));
    Ok(false)
}
