//! Joins the inputs, and completes them from libraries.

mod builtins;
mod exports;
mod import;
mod library;
mod prepared;
pub mod reflect;

pub use builtins::{Builtins, find_libclc};
pub use import::{Source, import_builtins, import_with, set_imports_aside};
pub use library::Library;

use rustc_hash::FxHashSet;

use crate::DebugInfo;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Linker, Module};
use crate::read::{Named, adopt_layout};
use crate::unit::Unit;

pub fn together(modules: Vec<Named<'_>>) -> Result<Module<'_>> {
    let declared = modules.iter().skip(2).flat_map(|(_, module)| module.symbols());
    let wanted_later: FxHashSet<_> =
        declared.filter(|it| it.is_declaration()).map(|it| it.name().into_owned()).collect();
    let mut modules = modules.into_iter();
    let (first_name, first) = modules.next().expect("an input");
    let linker = (modules.len() > 0).then(|| Linker::new(&first));
    for (name, module) in modules {
        if !adopt_layout(&module, &first) && !adopt_layout(&first, &module) {
            return Err(layout_conflict(&name, &module, &first_name, &first).into());
        }
        ask_for(&wanted_later, &module, &first);
        linker.as_ref().expect("made for the second").link(module, false).map_err(|failure| {
            Diagnostic::invalid(format!("{name} cannot be linked: {}", failure.message))
        })?;
    }
    drop(linker);
    Ok(first)
}

/// LLVM leaves a `linkonce` definition behind unless the destination has its name by then.
fn ask_for<'c>(names: &FxHashSet<String>, source: &Module<'c>, destination: &Module<'c>) {
    for symbol in source.symbols().filter(|it| it.is_link_once()) {
        if names.contains(&*symbol.name()) && destination.symbol(symbol.name_bytes()).is_none() {
            destination.add_function(&symbol.name(), source.types().void().function(&[], false));
        }
    }
}

fn layout_conflict(name: &str, module: &Module, other_name: &str, other: &Module) -> Diagnostic {
    Diagnostic::invalid(format!(
        "the data layouts of {name} and {other_name} place their data differently"
    ))
    .note(format!("{name} has \"{}\"", module.layout_text()))
    .note(format!("{other_name} has \"{}\"", other.layout_text()))
    .help("make both with the same data layout")
}

/// Drops what is not needed, imports what is, and answers `__nvvm_reflect`.
pub fn complete(unit: &Unit) -> Result {
    exports::keep_only_wanted(unit)?;
    crate::offload::import(unit)?;
    let wants_dwarf =
        unit.options.debug_info == DebugInfo::Full && unit.module.has_full_debug_info();
    if unit.module.has_debug_info() && !wants_dwarf {
        unit.module.keep_only_lines();
    }
    reflect::fold(unit)
}
