//! The command line. The options of a compile itself are in `words`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::console::{Console, Format};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::words::{self, HostWords, PtxasWords, Words, named};
use crate::{Arch, Emit};

const AFTER_HELP: &str = "\
llc's -mcpu=, -mattr=+ptxNN, -march= and -mtriple= work too. @FILE stands for the words in FILE.

Exit status: 0 done; 1 the input is refused; 2 wrong usage; 70 a bug in llptx or LLVM.";

/// Compiles LLVM IR to NVIDIA PTX
#[derive(Parser)]
#[command(name = "llptx", bin_name = "llptx", version, after_help = AFTER_HELP)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// IR as text or bitcode, or archives of bitcode, to link into one module; - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write; - for standard output [default: the first input, with another extension]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Compile each input by itself, in parallel, into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["output", "header", "prefix"])]
    pub out_dir: Option<PathBuf>,
    /// Write the files that each output depends on, for make or ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Print the time of each phase
    #[arg(long)]
    pub time: bool,
    /// How to print errors and warnings
    #[arg(long, alias = "message-format", value_enum, default_value_t, global = true)]
    pub diagnostics: Format,
    /// Trace what llptx does
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Where to write an object's C header [default: the output, as .h]
    #[arg(long, value_name = "FILE", help_heading = "Host objects")]
    pub header: Option<PathBuf>,
    /// The ptxas to use
    #[arg(long, value_name = "FILE", global = true, help_heading = "Toolkit")]
    pub ptxas: Option<PathBuf>,
    /// The libdevice to use
    #[arg(long, value_name = "FILE", global = true, help_heading = "Toolkit")]
    pub libdevice: Option<PathBuf>,
    #[command(flatten)]
    pub words: Words,
    /// The command line as it was parsed.
    #[arg(skip)]
    pub typed: Vec<OsString>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check PTX from any source with ptxas
    Verify(Verify),
    /// Make a host object of an image that was compiled elsewhere
    Wrap(Wrap),
    /// List the GPU architectures
    Targets,
    /// Show which of NVIDIA's tools were found, and how to get the others
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Verify {
    /// PTX files, each checked by itself; - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print the report as JSON, one line for each file
    #[arg(long)]
    pub json: bool,
    /// The most files to check at once; 0 for one on each core
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0)]
    pub threads: usize,
    #[command(flatten)]
    pub words: PtxasWords,
}

#[derive(Args)]
pub struct Wrap {
    /// A fatbin for CUDA, a code object bundle for HIP, or an ELF image for OpenMP
    pub image: PathBuf,
    /// Where to write; - for standard output [default: the image, with another extension]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, default_value = "object", value_name = "object|host-ir", value_parser = host_emit)]
    pub emit: Emit,
    /// The architecture of an OpenMP cubin
    #[arg(long)]
    pub arch: Option<Arch>,
    /// A kernel to register
    #[arg(long, value_name = "NAME")]
    pub kernel: Vec<String>,
    /// A global variable to register
    #[arg(long, value_name = "NAME=BYTES", value_parser = named::<u64>)]
    pub variable: Vec<(String, u64)>,
    /// A variable in constant memory to register
    #[arg(long, value_name = "NAME=BYTES", value_parser = named::<u64>)]
    pub constant: Vec<(String, u64)>,
    /// A managed variable to register
    #[arg(long, value_name = "NAME=BYTES", value_parser = named::<u64>)]
    pub managed: Vec<(String, u64)>,
    /// Where to write the C header [default: the output, as .h]
    #[arg(long, value_name = "FILE")]
    pub header: Option<PathBuf>,
    #[command(flatten)]
    pub words: HostWords,
}

fn host_emit(text: &str) -> std::result::Result<Emit, &'static str> {
    match text {
        "object" => Ok(Emit::Object),
        "host-ir" => Ok(Emit::HostIr),
        _ => Err("expected `object` or `host-ir`"),
    }
}

impl Arguments {
    /// After wrong usage or `--help`, the message is printed and the exit status returned.
    pub fn from_words(mut given: Vec<OsString>) -> std::result::Result<Self, u8> {
        let expanded = expand(&mut given, 0);
        let console = Console::new(Format::asked_in(&given));
        match expanded.and_then(|()| words::respell(given.into_iter())) {
            Err(error) => console.finish(Err(error)),
            Ok(typed) => match Self::try_parse_from(&typed) {
                Ok(arguments) => return Ok(Self { typed, ..arguments }),
                Err(error) if error.use_stderr() && console.is_json() => {
                    console.finish(Err(words::usage_error(error).into()));
                }
                Err(error) => {
                    // With the pipe closed, there is no one left to tell.
                    let _ = error.print();
                    return Err(if error.use_stderr() { 2 } else { 0 });
                }
            },
        }
        Err(console.status())
    }
}

/// Replaces each `@FILE` by the words in that file, which are quoted as in a shell.
fn expand(words: &mut Vec<OsString>, depth: u32) -> Result {
    const MOST_NESTING: u32 = 16;
    for at in (0..words.iter().position(|word| word == "--").unwrap_or(words.len())).rev() {
        let Some(path) = words[at].as_bytes().strip_prefix(b"@").map(OsStr::from_bytes) else {
            continue;
        };
        let refuse = |why: &dyn std::fmt::Display| {
            Diagnostic::new(
                Kind::Usage,
                format!("cannot use the response file {}: {why}", path.display()),
            )
        };
        if depth == MOST_NESTING {
            return Err(refuse(&"it includes itself, or is nested too deeply").into());
        }
        let bytes = std::fs::read(path).map_err(|error| refuse(&error))?;
        let mut text = crate::read::decode(&bytes);
        text.retain(|&byte| byte != b'\r' && byte != 0);
        let inner = shlex::bytes::split(&text).ok_or_else(|| refuse(&"a quote is not closed"))?;
        let mut inner = inner.into_iter().map(OsString::from_vec).collect();
        expand(&mut inner, depth + 1)?;
        words.splice(at..=at, inner);
    }
    Ok(())
}
