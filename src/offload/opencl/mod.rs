//! OpenCL modules, for NVPTX or SPIR. docs/opencl.md states how their kernels are launched.

mod arguments;
mod blocks;
mod builtins;
mod kernels;
mod mangling;
mod narrow_pointers;
mod printf;
mod retarget;

pub use arguments::{Argument, ArgumentKind, describe_arguments};
pub use mangling::find_overload;
pub use retarget::retarget;

use crate::diagnostic::Result;
use crate::llvm::Module;
use crate::unit::Unit;

/// clang writes this metadata. Reading adds it to a module that only its triple marks as OpenCL.
const MARK: &str = "opencl.ocl.version";

pub fn is_opencl(module: &Module) -> bool {
    module.has_named_metadata(MARK)
}

pub fn complete(unit: &Unit) -> Result {
    let enqueued = blocks::enqueued(unit);
    builtins::import(unit)?;
    printf::expand_vectors(unit)?;
    kernels::lower(unit, &enqueued)
}
