//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::{ArgAction, Args, CommandFactory, Parser, Subcommand, value_parser};
use llptx::{
    Arch, Atomics, DebugInfo, Diagnostic, Emit, Error, Kind, OptLevel, Options, PtxVersion,
    Toolkit, Verify,
};

/// Compiles LLVM IR to NVIDIA PTX
#[derive(Parser)]
#[command(
    name = "llptx",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    args_override_self = true
)]
#[command(after_help = "llc's -mcpu=, -mattr=+ptxNN, -march= and -mtriple= work too.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compile: Compile,
    #[command(flatten)]
    pub toolkit: ToolkitPaths,
    /// Trace what llptx does
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the GPU architectures
    Targets,
    /// Show which of NVIDIA's tools were found, and how to get the others
    Doctor,
}

#[derive(Args)]
pub struct Compile {
    /// IR as text or bitcode, or archives of bitcode, to link into one module; - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write; - for standard output [default: the first input, as .ptx]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The GPU architecture
    #[arg(long, default_value_t)]
    arch: Arch,
    /// The PTX version [default: the newest that LLVM and ptxas know]
    #[arg(long, value_name = "X.Y")]
    ptx_version: Option<PtxVersion>,
    /// The optimisation level
    #[arg(short = 'O', value_name = "0-3", default_value = "3", value_parser = value_parser!(u8).range(0..=3).map(opt_level))]
    opt_level: OptLevel,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    pub emit: Emit,
    /// Whether ptxas checks the output
    #[arg(long, value_enum, default_value = "auto")]
    verify: Verify,
    /// Keep full debug information; ptxas then does not optimise
    #[arg(short = 'g')]
    debug: bool,
    /// Keep line numbers, for profilers
    #[arg(long)]
    line_info: bool,
    /// The most threads to use; 0 for one on each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Print the time of each phase
    #[arg(long)]
    pub time: bool,

    /// Leave undefined symbols to a later link
    #[arg(short = 'c', long, help_heading = "Linking")]
    relocatable: bool,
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
}

#[derive(Args)]
#[command(next_help_heading = "Toolkit")]
pub struct ToolkitPaths {
    /// The ptxas to use
    #[arg(long, value_name = "FILE", global = true)]
    ptxas: Option<PathBuf>,
    /// The libdevice to use
    #[arg(long, value_name = "FILE", global = true)]
    libdevice: Option<PathBuf>,
}

fn opt_level(number: u8) -> OptLevel {
    [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3][usize::from(number)]
}

impl Arguments {
    /// Exits on wrong usage, and after `--help`.
    pub fn from_command_line() -> Self {
        let mut words = Vec::new();
        let mut given = std::env::args_os();
        while let Some(word) = given.next() {
            if word == "--" {
                words.extend([word].into_iter().chain(given.by_ref()));
                break;
            }
            match from_llc(&word, &mut given) {
                Some(Ok(ours)) => words.extend(ours.into_iter().map(OsString::from)),
                Some(Err(problem)) => {
                    Self::command().error(clap::error::ErrorKind::InvalidValue, problem).exit()
                }
                None => words.push(word),
            }
        }
        Self::parse_from(words)
    }
}

/// Our spelling of one of llc's options, whose value may be the next word.
fn from_llc(
    word: &OsString,
    rest: &mut impl Iterator<Item = OsString>,
) -> Option<Result<Vec<String>, String>> {
    let option = word.to_str()?.strip_prefix('-')?.trim_start_matches('-');
    let (name, value) = option
        .split_once('=')
        .map_or((option, None), |(name, value)| (name, Some(value.to_owned())));
    if !matches!(name, "mcpu" | "mattr" | "march" | "mtriple") {
        return None;
    }
    let value = value.or_else(|| rest.next()?.into_string().ok()).unwrap_or_default();
    let feature = |feature: &str| match feature.strip_prefix('+') {
        Some(version) if version.starts_with("ptx") => {
            Ok(format!("--ptx-version={}", &version[3..]))
        }
        Some(arch) if arch.starts_with("sm_") => Ok(format!("--arch={arch}")),
        _ => Err(format!("-mattr takes +ptxNN and +sm_NN, not `{feature}`")),
    };
    Some(match name {
        "mcpu" => Ok(vec![format!("--arch={value}")]),
        "mattr" => value.split(',').map(feature).collect(),
        _ if value.split('-').next() == Some("nvptx64") => Ok(Vec::new()),
        _ => Err(format!(
            "-{name} takes nvptx64, not `{value}`; a module's own triple can ask for 32-bit PTX"
        )),
    })
}

impl Compile {
    /// All but the libraries, which must be read first.
    pub fn options(&self) -> Options {
        let debug_info = match (self.debug, self.line_info) {
            (true, _) => DebugInfo::Full,
            (_, true) => DebugInfo::Lines,
            _ => DebugInfo::None,
        };
        let options = Options::new(self.arch)
            .ptx_version(self.ptx_version)
            .opt_level(self.opt_level)
            .emit(self.emit)
            .verify(self.verify)
            .debug_info(debug_info)
            .threads(self.threads)
            .relocatable(self.relocatable)
            .exports(self.exports.clone())
            .whole_program(self.whole_program)
            .ftz(self.ftz)
            .fma(self.fma)
            .approx_div(self.approx_div)
            .approx_sqrt(self.approx_sqrt)
            .atomics(self.atomics);
        if self.fast_math { options.fast_math() } else { options }
    }
}

impl ToolkitPaths {
    pub fn open(&self) -> Result<Toolkit, Error> {
        for path in self.ptxas.iter().chain(&self.libdevice) {
            if !path.is_file() {
                return Err(Diagnostic::new(
                    Kind::Toolkit,
                    format!("there is no file {}", path.display()),
                )
                .into());
            }
        }
        let mut toolkit = Toolkit::default();
        if self.ptxas.is_some() {
            toolkit = toolkit.with_ptxas(self.ptxas.clone());
        }
        Ok(if self.libdevice.is_some() {
            toolkit.with_libdevice(self.libdevice.clone())
        } else {
            toolkit
        })
    }
}
