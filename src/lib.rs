//! Compiles LLVM IR to NVIDIA PTX.
//!
//! One [`Compiler`] serves any number of threads and compiles:
//!
//! ```
//! use llptx::{Compiler, Input, Options};
//!
//! let ir = "define ptx_kernel void @fill(ptr %out) {
//!             store i32 7, ptr %out
//!             ret void
//!           }";
//! let compiler = Compiler::new();
//! let options = Options::new("sm_80".parse()?);
//! let output = compiler.compile(&[Input::new("fill.ll", ir.as_bytes())], &options)?;
//! assert!(output.ptx().contains(".entry fill"));
//! assert_eq!(output.kernels[0].parameters[0].size, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(unsafe_code)]

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

mod cache;
mod check;
#[doc(hidden)]
pub mod cli;
mod compiler;
mod diagnostic;
mod driver;
mod emit;
mod engine;
mod footprint;
#[doc(hidden)]
pub mod fuzzing;
mod graph;
mod image;
mod isolate;
mod legalize;
mod link;
mod llvm;
mod nvvm_version;
mod offload;
mod optimize;
mod options;
mod output;
mod package;
mod parallel;
mod pipeline;
mod protect;
mod read;
mod remarks;
mod resources;
mod specialize;
mod split;
mod stop;
mod target;
mod task;
mod toolkit;
mod unit;
mod wire;
mod words;

pub use cache::Caching;
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Kind, Location};
pub use link::Library;
pub use nvvm_version::NVVM_IR_VERSION;
pub use offload::opencl::{Argument, ArgumentKind};
pub use options::{Atomics, DebugInfo, Emit, OptLevel, Options, Verify};
pub use output::{Kernel, LaunchBounds, Output, Parameter, Phase, Symbol, Variable};
pub use package::{Entry, EntryKind, Runtime};
pub use protect::protected;
pub use read::Input;
pub use resources::{Block, Limiter, Occupancy, Resources};
pub use specialize::{Constant, Number};
pub use stop::Cancellation;
pub use target::{Arch, ParseTargetError, PtxVersion};
pub use toolkit::{Ptxas, Toolkit};
