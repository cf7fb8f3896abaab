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

mod check;
mod compiler;
mod diagnostic;
mod emit;
mod engine;
mod graph;
mod image;
mod legalize;
mod link;
mod llvm;
mod offload;
mod optimize;
mod options;
mod output;
mod pipeline;
mod read;
mod target;
mod toolkit;
mod unit;

pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Kind, Location};
pub use link::Library;
pub use offload::opencl::{Argument, ArgumentKind};
pub use options::{Atomics, DebugInfo, Emit, OptLevel, Options, Verify};
pub use output::{Kernel, LaunchBounds, Output, Parameter, Phase, Symbol, Variable};
pub use read::Input;
pub use target::{Arch, ParseTargetError, PtxVersion};
pub use toolkit::{Ptxas, Toolkit};
