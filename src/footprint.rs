//! The memory that variables take.

use rustc_hash::FxHashMap;

use crate::graph;
use crate::llvm::{Function, Module, Variable};
use crate::target::space;

pub fn alignment<'c>(module: &Module<'c>, variable: Variable<'c>) -> u64 {
    let by_type = || {
        if variable.value_type().is_sized() {
            module.layout().variable_alignment(variable)
        } else {
            1
        }
    };
    variable.alignment().unwrap_or_else(by_type).into()
}

/// For each kernel, the bytes of static shared memory that it reaches, and the variables.
pub fn shared_variables<'c>(
    module: &Module<'c>,
) -> FxHashMap<Function<'c>, (u64, Vec<Variable<'c>>)> {
    let mut by_kernel = FxHashMap::<_, (u64, Vec<_>)>::default();
    for variable in module
        .variables()
        .filter(|variable| variable.space() == space::SHARED && !variable.is_declaration())
    {
        for kernel in graph::kernels_using(variable.global()) {
            let (bytes, variables) = by_kernel.entry(kernel).or_default();
            *bytes = bytes
                .next_multiple_of(alignment(module, variable))
                .saturating_add(module.layout().size(variable.value_type()));
            variables.push(variable);
        }
    }
    by_kernel
}
