//! What a caller can choose for one compile.

use crate::{Arch, Library, PtxVersion};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptLevel {
    /// Only what is needed for the code to run.
    O0,
    /// The interactive tier: inlining and scalar clean-up, with little loop work.
    O1,
    /// As `O3`, without unrolling loops whose trip count is unknown.
    O2,
    #[default]
    O3,
}

/// How much of the input's debug information reaches the PTX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    #[default]
    None,
    /// `.loc` directives, which do not change the code.
    Lines,
    /// DWARF as well. This stops ptxas from optimising.
    Full,
}

/// Whether ptxas checks the PTX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Verify {
    /// Check if there is a ptxas; warn if not
    Auto,
    /// Check, and fail if there is no ptxas
    On,
    /// Do not check
    #[default]
    Off,
}

/// What a compile produces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// PTX assembly
    #[default]
    Ptx,
    /// The LLVM IR that the code generator would get
    Ir,
}

/// How the orderings of read-modify-write atomics are treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Atomics {
    /// Keep each ordering and scope
    #[default]
    Exact,
    /// Treat `seq_cst` as CUDA's `atomicAdd`: relaxed, on one GPU
    Relaxed,
}

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr,)*) => {
        /// The choices for one compile. Each has a method of the same name, for chaining.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$doc])* pub $name: $ty,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Options {
            $($(#[$doc])*
            #[must_use]
            pub fn $name(mut self, $name: impl Into<$ty>) -> Self {
                self.$name = $name.into();
                self
            })*
        }
    };
}

options! {
    arch: Arch = Arch::default(),
    /// By default, the newest that both LLVM and the installed ptxas know.
    ptx_version: Option<PtxVersion> = None,
    opt_level: OptLevel = OptLevel::O3,
    /// Leaves undefined symbols to a later link.
    relocatable: bool = false,
    /// Keeps these symbols, the kernels unless some are named, and what they need.
    exports: Vec<String> = Vec::new(),
    /// Keeps only the kernels, the exports and what they need.
    whole_program: bool = false,
    /// Searched in order for undefined symbols, before libdevice.
    libraries: Vec<Library> = Vec::new(),
    /// The device runtime for OpenMP modules, in place of llptx's own.
    openmp_runtime: Option<Library> = None,
    /// Flushes single-precision denormals to zero.
    ftz: bool = false,
    /// Contracts multiplications and additions.
    fma: bool = true,
    /// Single-precision division within 2 ulp.
    approx_div: bool = false,
    /// Approximate single-precision square roots.
    approx_sqrt: bool = false,
    /// The hardware's single-precision `sin`, `cos`, `exp`, `log` and their kin.
    approx_functions: bool = false,
    atomics: Atomics = Atomics::Exact,
    debug_info: DebugInfo = DebugInfo::None,
    verify: Verify = Verify::Off,
    emit: Emit = Emit::Ptx,
    /// The most threads that one compile uses; 0 for one on each core. The PTX does not depend on it.
    threads: usize = 0,
    /// More code-generator passes to leave out. Tests use this to show that they can fail.
    #[doc(hidden)]
    skipped_passes: Vec<String> = Vec::new(),
}

impl Options {
    pub fn new(arch: Arch) -> Self {
        Self::default().arch(arch)
    }

    /// Turns on `ftz` and every approximation, as nvcc's `--use_fast_math` does.
    #[must_use]
    pub fn fast_math(self) -> Self {
        self.ftz(true).approx_div(true).approx_sqrt(true).approx_functions(true)
    }
}
