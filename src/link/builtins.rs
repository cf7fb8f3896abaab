//! The libraries that every compile can draw on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Library;
use crate::diagnostic::{Diagnostic, Result};
use crate::{Kind, Toolkit};

/// The bitcode that `build.rs` makes of a folder of `runtime/`.
macro_rules! built {
    ($folder:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $folder, ".bc")).as_slice().into()
    };
}

const LIBCLC_VARIABLE: &str = "LLPTX_LIBCLC";
const LIBCLC_FILE: &str = "clc/nvptx64--nvidiacl.bc";
const LIBCLC_FOLDERS: &[&str] =
    &["/usr/lib", "/usr/lib64", "/usr/share", "/usr/local/lib", "/usr/local/share"];

#[derive(Default)]
pub struct Builtins {
    libdevice: OnceLock<Result<Option<Library>>>,
    libclc: OnceLock<Result<Library>>,
    runtime: OnceLock<Library>,
    openmp: OnceLock<Library>,
    opencl: OnceLock<Library>,
    opencl_half: OnceLock<Library>,
}

impl Builtins {
    /// NVIDIA's math library, if the toolkit has it.
    pub fn libdevice(&self, toolkit: &Toolkit) -> Result<Option<&Library>> {
        let open = || {
            let Some(path) = toolkit.libdevice() else { return Ok(None) };
            let bitcode = read("libdevice", path)?;
            Ok(Some(Library::stateless(&path.display().to_string(), bitcode.into())))
        };
        self.libdevice.get_or_init(open).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// LLVM's library of OpenCL builtins.
    pub fn libclc(&self) -> Result<&Library> {
        let open = || {
            let path = find_libclc().ok_or_else(|| {
                Diagnostic::new(Kind::Toolkit, "OpenCL's builtins need libclc, which was not found")
                    .help(format!(
                        "run `apt-get install libclc-22`, or set {LIBCLC_VARIABLE} to {LIBCLC_FILE}"
                    ))
            })?;
            Ok(Library::overloaded(&path.display().to_string(), read("libclc", &path)?.into()))
        };
        self.libclc.get_or_init(open).as_ref().map_err(Clone::clone)
    }

    /// llptx's own support code, from `runtime/builtins/`.
    pub fn runtime(&self) -> &Library {
        self.runtime.get_or_init(|| Library::stateless("llptx's runtime", built!("builtins")))
    }

    pub fn openmp(&self) -> &Library {
        self.openmp.get_or_init(|| Library::stateless("llptx's OpenMP runtime", built!("openmp")))
    }

    pub fn opencl(&self) -> &Library {
        self.opencl.get_or_init(|| Library::overloaded("llptx's OpenCL runtime", built!("opencl")))
    }

    /// The overloads for `half`, which are many and seldom used.
    pub fn opencl_half(&self) -> &Library {
        let open = || Library::overloaded("llptx's OpenCL runtime", built!("opencl-half"));
        self.opencl_half.get_or_init(open)
    }
}

/// The file that OpenCL modules take their builtins from.
pub fn find_libclc() -> Option<PathBuf> {
    let given = std::env::var_os(LIBCLC_VARIABLE).filter(|path| !path.is_empty());
    let mut usual = LIBCLC_FOLDERS.iter().map(|folder| Path::new(folder).join(LIBCLC_FILE));
    given.map(PathBuf::from).or_else(|| usual.find(|path| path.is_file()))
}

fn read(library: &str, path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| {
        let message = format!("cannot read {library} at {}: {error}", path.display());
        Diagnostic::new(Kind::Toolkit, message).into()
    })
}
