//! OpenMP and OpenCL modules, which lean on a runtime and have their own ways to be launched.
//!
//! Each function here is a hook in a step of the pipeline, and does nothing to other modules.

pub mod opencl;
mod openmp;

pub use openmp::{host_symbols, place_thread_state};

use crate::diagnostic::Result;
use crate::link;
use crate::llvm::{Linkage, Module, Type, Value, Variable};
use crate::target::space;
use crate::unit::Unit;

/// Imports what the module needs, from the runtimes of its kind as well.
pub fn import(unit: &Unit) -> Result {
    let (is_openmp, is_opencl) = (openmp::is_openmp(unit.module), opencl::is_opencl(unit.module));
    // A user's libraries come first, since their code needs the same rewrites as the module's.
    if !is_openmp && !is_opencl || !unit.options.libraries.is_empty() {
        link::import_with(unit, &[])?;
    }
    if is_opencl {
        opencl::complete(unit)?;
    }
    if is_openmp {
        openmp::complete(unit)?;
    }
    Ok(())
}

/// Makes `variable` one that the host finds by name and writes, with one copy in a program.
fn give_to_host(variable: Variable) {
    variable.set_initializer(variable.value_type().zero());
    variable.set_read_only(false);
    variable.set_externally_initialized(true);
    variable.set_linkage(Linkage::WeakAny);
}

fn add_shared<'c>(module: &Module<'c>, name: &str, ty: Type<'c>) -> Variable<'c> {
    let variable = module.add_variable(name, ty.undef(), space::SHARED);
    variable.set_linkage(Linkage::Internal);
    variable
}

fn generic_address(variable: Variable<'_>) -> Value<'_> {
    variable.constant_pointer(variable.ty().types().pointer(space::GENERIC))
}
