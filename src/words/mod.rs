//! Options as words. The command line, C and Python all go through this one parser.

mod values;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::{ArgAction, Args, FromArgMatches, value_parser};
pub use values::{named, respell};
use values::{opt_level, seconds, size};

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::protect::lock;
use crate::{
    Arch, Atomics, Caching, Compiler, Constant, DebugInfo, Emit, Input, LaunchBounds, OptLevel,
    Options, PtxVersion, Runtime, Verify, protected,
};

#[derive(Args)]
pub struct Words {
    /// The GPU architecture; a fatbin or an object takes several
    #[arg(long, value_delimiter = ',', default_value = "sm_75")]
    arch: Vec<Arch>,
    /// The PTX version [default: the newest that LLVM and ptxas know]
    #[arg(long, value_name = "X.Y")]
    ptx_version: Option<PtxVersion>,
    /// The optimisation level
    #[arg(short = 'O', long, value_name = "0-3", default_value = "3")]
    #[arg(value_parser = value_parser!(u8).range(0..=3).map(opt_level))]
    opt_level: OptLevel,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    pub emit: Emit,
    /// Whether ptxas checks the output [default: auto]
    #[arg(long, value_enum)]
    pub verify: Option<Verify>,
    /// Keep full debug information; ptxas then does not optimise
    #[arg(short = 'g', long)]
    debug: bool,
    /// Keep line numbers, for profilers
    #[arg(long)]
    line_info: bool,
    /// Say why arrays stay in local memory, and why loops were not unrolled as requested
    #[arg(long)]
    remarks: bool,
    /// The most threads to use; 0 for one on each core
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0)]
    threads: usize,

    /// A library to take undefined symbols from
    #[arg(long = "lib", value_name = "FILE", help_heading = "Linking")]
    pub libraries: Vec<PathBuf>,
    /// The device runtime for OpenMP modules, in place of llptx's own
    #[arg(long, value_name = "FILE", help_heading = "Linking")]
    pub openmp_runtime: Option<PathBuf>,
    /// Keep only this symbol, the kernels unless some are named, and what they need
    #[arg(long = "export", value_name = "NAME", help_heading = "Linking")]
    exports: Vec<String>,
    /// Keep only the kernels, the exports and what they need
    #[arg(long, help_heading = "Linking")]
    whole_program: bool,

    /// Flush single-precision denormals to zero
    #[arg(long, help_heading = "Semantics")]
    ftz: bool,
    /// Contract multiplications and additions
    #[arg(
        long,
        help_heading = "Semantics",
        value_name = "on|off",
        default_value = "on",
        default_missing_value = "on"
    )]
    #[arg(num_args = 0..=1, require_equals = true, action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    fma: bool,
    /// Divide in single precision within 2 ulp
    #[arg(long, help_heading = "Semantics")]
    approx_div: bool,
    /// Approximate single-precision square roots
    #[arg(long, help_heading = "Semantics")]
    approx_sqrt: bool,
    /// All of --ftz, --approx-div and --approx-sqrt, and the hardware's sin, cos, exp and log
    #[arg(long, help_heading = "Semantics")]
    fast_math: bool,
    /// How to treat sequentially consistent read-modify-writes
    #[arg(long, help_heading = "Semantics", value_enum, default_value_t)]
    atomics: Atomics,
    /// Never make a jump table of a `switch`
    #[arg(long, help_heading = "Semantics")]
    no_jump_tables: bool,

    /// The answer to __nvvm_reflect("KEY")
    #[arg(long, value_name = "KEY=N", value_parser = named::<i64>, help_heading = "Specialisation")]
    reflect: Vec<(String, i64)>,
    /// The value of a global constant: numbers with commas between them, or bytes:HEX
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Specialisation")]
    #[arg(value_parser = named::<Constant>)]
    constant: Vec<(String, Constant)>,
    /// A kernel's launch bounds: THREADS[,BLOCKS], or any of max_threads=XxYxZ, required_threads=,
    /// min_blocks_per_sm=, max_registers=, cluster= and max_cluster_rank=
    #[arg(long, value_name = "KERNEL=BOUNDS", help_heading = "Specialisation")]
    #[arg(value_parser = named::<LaunchBounds>)]
    launch_bounds: Vec<(String, LaunchBounds)>,

    /// Run LLVM in a worker process
    #[arg(long, help_heading = "Isolation and cache")]
    isolated: bool,
    /// The longest that a compile may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Isolation and cache")]
    time_limit: Option<Duration>,
    /// The most memory that LLVM's process may hold, such as 512M
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Isolation and cache")]
    memory_limit: Option<u64>,
    /// Keep results in this folder for later compiles [default: $LLPTX_CACHE_DIR, if set]
    #[arg(long, value_name = "FOLDER", help_heading = "Isolation and cache")]
    cache_dir: Option<PathBuf>,
    /// Keep results in memory only; this serves the libraries
    #[arg(long, hide = true)]
    memory_cache: bool,
    /// The most that the cache holds [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Isolation and cache")]
    cache_size: Option<u64>,
    /// Use no cache, whatever else asks for one
    #[arg(long, help_heading = "Isolation and cache")]
    no_cache: bool,

    #[command(flatten)]
    pub host: HostWords,
    #[command(flatten)]
    pub ptxas: PtxasWords,
}

#[derive(Args)]
#[command(next_help_heading = "Host objects")]
pub struct HostWords {
    /// The runtime to register with [default: openmp for an OpenMP module, or else cuda]
    #[arg(long, value_enum)]
    runtime: Option<Runtime>,
    /// How the C names of handles begin [default: the first input's name and _]
    #[arg(long)]
    prefix: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "ptxas")]
pub struct PtxasWords {
    /// Leave undefined symbols to a later link
    #[arg(short = 'c', long)]
    relocatable: bool,
    /// Show each kernel's registers, memory and occupancy
    #[arg(long)]
    pub report: bool,
    /// The threads in a block, for occupancy [default: the kernel's launch bounds, or else 256]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1024))]
    block_size: Option<u32>,
    /// The bytes of dynamic shared memory in a block, for occupancy
    #[arg(long, value_name = "SIZE", value_parser = size)]
    dynamic_shared: Option<u64>,
    /// Fail if a kernel uses more registers
    #[arg(long, value_name = "N")]
    max_registers: Option<u32>,
    /// Fail if a function spills registers
    #[arg(long)]
    deny_spills: bool,
    /// An argument for ptxas; also spelled -Xptxas
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    ptxas_flag: Vec<String>,
    /// After this long, ptxas is taken to hang [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    ptxas_timeout: Option<Duration>,
}

impl Words {
    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Self> {
        // Building the parser takes longer than using it.
        static PARSER: LazyLock<Mutex<clap::Command>> = LazyLock::new(|| {
            let command = clap::Command::new("llptx").no_binary_name(true).disable_help_flag(true);
            Mutex::new(Words::augment_args(command.args_override_self(true)))
        });
        let words = respell(words)?;
        let matches = lock(&PARSER).try_get_matches_from_mut(words);
        Ok(matches.and_then(|it| Self::from_arg_matches(&it)).map_err(usage_error)?)
    }

    /// All but the libraries.
    pub fn options(&self) -> Options {
        let debug_info = match (self.debug, self.line_info) {
            (true, _) => DebugInfo::Full,
            (_, true) => DebugInfo::Lines,
            _ => DebugInfo::None,
        };
        let cache = match &self.cache_dir {
            _ if self.no_cache => Caching::Off,
            Some(folder) => Caching::Folder(folder.clone()),
            None if self.memory_cache => Caching::Memory,
            None => Caching::FromEnvironment,
        };
        let defaults = self.host.apply(self.ptxas.apply(Options::default()));
        let options = Options {
            arch: self.arch[0],
            more_archs: self.arch[1..].into(),
            ptx_version: self.ptx_version,
            opt_level: self.opt_level,
            emit: self.emit,
            verify: self.verify.unwrap_or_default(),
            debug_info,
            remarks: self.remarks,
            threads: self.threads,
            exports: self.exports.clone(),
            whole_program: self.whole_program,
            ftz: self.ftz,
            fma: self.fma,
            approx_div: self.approx_div,
            approx_sqrt: self.approx_sqrt,
            atomics: self.atomics,
            jump_tables: !self.no_jump_tables,
            reflect: self.reflect.iter().cloned().collect(),
            constants: self.constant.iter().cloned().collect(),
            launch_bounds: self.launch_bounds.iter().cloned().collect(),
            isolated: self.isolated,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            cache,
            cache_size: self.cache_size.unwrap_or(defaults.cache_size),
            ..defaults
        };
        if self.fast_math { options.fast_math() } else { options }
    }

    /// Reads the libraries that the words name into `options`.
    pub fn add_libraries(&self, compiler: &Compiler, options: &mut Options) -> Result {
        let read = |path| compiler.library_for(&Input::from_file(path)?, options);
        let libraries = self.libraries.iter().map(read).collect::<Result<_>>()?;
        options.openmp_runtime = self.openmp_runtime.as_ref().map(read).transpose()?;
        options.libraries = libraries;
        Ok(())
    }
}

impl HostWords {
    pub fn apply(&self, options: Options) -> Options {
        options.runtime(self.runtime).prefix(self.prefix.clone())
    }
}

impl PtxasWords {
    pub fn apply(&self, options: Options) -> Options {
        Options {
            relocatable: self.relocatable,
            report: self.report,
            block_size: self.block_size,
            dynamic_shared: self.dynamic_shared.unwrap_or(0).try_into().unwrap_or(u32::MAX),
            max_registers: self.max_registers,
            deny_spills: self.deny_spills,
            ptxas_flags: self.ptxas_flag.clone(),
            ptxas_timeout: self.ptxas_timeout.unwrap_or(options.ptxas_timeout),
            ..options
        }
    }
}

impl Compiler {
    /// Options from the words of a command line. The libraries that they name are read.
    ///
    /// ```
    /// let options = llptx::Compiler::new().options(["--arch=sm_90", "-O1", "--ftz"])?;
    /// assert!(options.ftz && options.arch.number() == 90);
    /// # Ok::<(), llptx::Error>(())
    /// ```
    pub fn options(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Options> {
        protected(|| {
            let words = Words::parse(words.into_iter().map(Into::into))?;
            let mut options = words.options();
            words.add_libraries(self, &mut options).map(|()| options)
        })
    }
}

/// clap's message, without its advice on how to call the command.
pub fn usage_error(error: clap::Error) -> Diagnostic {
    let text = error.to_string();
    let is_advice = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
    let mut lines = text.lines().take_while(|line| !is_advice(line)).map(str::trim);
    let message = lines.next().unwrap_or("").trim_start_matches("error: ");
    lines
        .filter(|line| !line.is_empty())
        .fold(Diagnostic::new(Kind::Usage, message), Diagnostic::note)
}
