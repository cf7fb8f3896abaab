//! What a caller can choose for one compile.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Arch, Caching, Cancellation, Constant, LaunchBounds, Library, PtxVersion, Runtime};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OptLevel {
    /// Only what is needed for the code to run.
    O0,
    /// The interactive tier: inlining and scalar clean-up, with no work on loops.
    O1,
    /// As `O3`, without unrolling loops whose trip count is unknown.
    O2,
    #[default]
    O3,
}

/// How much of the input's debug information reaches the PTX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DebugInfo {
    #[default]
    None,
    /// `.loc` directives, which do not change the code.
    Lines,
    /// DWARF as well. This stops ptxas from optimising.
    Full,
}

/// Whether ptxas checks the PTX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Emit {
    /// PTX assembly
    #[default]
    Ptx,
    /// The LLVM IR that the code generator would get
    Ir,
    /// The PTX with its kernels, variables, warnings and resources, as JSON
    Json,
    /// Machine code for one GPU, from ptxas
    Cubin,
    /// A cubin for each architecture, and PTX for newer GPUs
    Fatbin,
    /// A host object file that embeds the code and registers it at start-up
    Object,
    /// That object as LLVM IR
    HostIr,
}

impl Emit {
    pub(crate) fn needs_cubin(self) -> bool {
        matches!(self, Self::Cubin | Self::Fatbin | Self::Object | Self::HostIr)
    }
}

/// How the orderings of read-modify-write atomics are treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Atomics {
    /// Keep each ordering and scope
    #[default]
    Exact,
    /// Treat `seq_cst` as CUDA's `atomicAdd`: relaxed, on one GPU
    Relaxed,
}

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr $(=> $serde:ident)?,)*) => {
        /// The choices for one compile. Each has a method of the same name, for chaining.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$doc])* $(#[serde($serde)])? pub $name: $ty,)*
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

// Options are serialised for the cache's key and for workers. `skip` marks those that change no result.
options! {
    /// The GPU architecture.
    arch: Arch = Arch::default(),
    /// Further architectures, for a fatbin or a host object.
    more_archs: Vec<Arch> = Vec::new(),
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
    /// Answers to `__nvvm_reflect("KEY")`.
    reflect: BTreeMap<String, i64> = BTreeMap::new(),
    /// Values for global constants, by name.
    constants: BTreeMap<String, Constant> = BTreeMap::new(),
    /// Launch bounds, by kernel name; `*` stands for every kernel.
    launch_bounds: BTreeMap<String, LaunchBounds> = BTreeMap::new(),
    /// Lets a `switch` become a jump table.
    jump_tables: bool = true,
    /// Refuses a module whose `!nvvmir.version` NVIDIA's libNVVM would refuse.
    check_nvvm_version: bool = false,
    /// Adds remarks to the warnings, on arrays in local memory and loops that were not unrolled.
    remarks: bool = false,
    /// Fills [`Output::resources`](crate::Output::resources), from ptxas.
    report: bool = false,
    /// The threads in a block, for occupancy. By default a kernel's launch bounds, or else 256.
    block_size: Option<u32> = None,
    /// The bytes of dynamic shared memory in a block, for occupancy.
    dynamic_shared: u32 = 0,
    /// Fails if a kernel uses more registers.
    max_registers: Option<u32> = None,
    /// Fails if a function spills registers.
    deny_spills: bool = false,
    /// More arguments for ptxas.
    ptxas_flags: Vec<String> = Vec::new(),
    /// After this long, ptxas is taken to hang.
    ptxas_timeout: Duration = Duration::from_secs(300) => skip,
    /// What a host object registers with. By default OpenMP for an OpenMP module, or else CUDA.
    runtime: Option<Runtime> = None,
    /// How a host object's C names begin. By default, with the first input's name and `_`.
    prefix: Option<String> = None,
    /// Runs LLVM in a worker process, so that a crash is an error.
    isolated: bool = false => skip,
    /// The longest that a compile may take. This implies `isolated`.
    time_limit: Option<Duration> = None => skip,
    /// The most resident bytes of the worker process. This implies `isolated`.
    memory_limit: Option<u64> = None => skip,
    /// Lets another thread stop the compile. This implies `isolated`.
    cancellation: Option<Cancellation> = None => skip,
    /// Where results are kept for later compiles.
    cache: Caching = Caching::FromEnvironment => skip,
    /// The most bytes in the cache's folder. Memory holds no more than this, nor than 128 MiB.
    cache_size: u64 = 1 << 30 => skip,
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

    /// Adds one entry to [`constants`](Self::constants).
    #[must_use]
    pub fn constant(mut self, name: impl Into<String>, value: impl Into<Constant>) -> Self {
        self.constants.insert(name.into(), value.into());
        self
    }

    /// Each architecture once, from the oldest to the newest.
    pub(crate) fn archs(&self) -> Vec<Arch> {
        Arch::all().filter(|arch| *arch == self.arch || self.more_archs.contains(arch)).collect()
    }

    pub(crate) fn all_libraries(&self) -> impl Iterator<Item = &Library> {
        self.libraries.iter().chain(&self.openmp_runtime)
    }

    pub(crate) fn is_isolated(&self) -> bool {
        self.isolated
            || self.time_limit.is_some()
            || self.memory_limit.is_some()
            || self.cancellation.is_some()
    }

    pub(crate) fn needs_resources(&self) -> bool {
        self.report || self.max_registers.is_some() || self.deny_spills
    }

    pub(crate) fn needs_ptxas(&self) -> bool {
        self.needs_resources() || self.emit.needs_cubin()
    }
}

/// These are written as their names.
macro_rules! serde_as_text {
    ($($ty:ty),*) => {$(
        impl Serialize for $ty {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
serde_as_text!(Arch, PtxVersion);
