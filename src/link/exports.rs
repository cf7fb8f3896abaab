//! `--export` and `--whole-program`, and the removal of what nothing needs.

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Function, Global, Linkage};
use crate::unit::Unit;

pub fn keep_only_wanted(unit: &Unit) -> Result {
    let (module, options) = (unit.module, unit.options);
    if options.exports.is_empty() && !options.whole_program {
        let is_dead =
            |function: Function| function.linkage() != Linkage::External && function.is_unused();
        return if module.definitions().any(is_dead) {
            unit.run_passes("globaldce")
        } else {
            Ok(())
        };
    }

    let mut exported = rustc_hash::FxHashSet::from_iter(crate::offload::host_symbols(module));
    for name in &options.exports {
        match module.symbol(name).filter(|symbol| !symbol.is_declaration()) {
            Some(symbol) => drop(exported.insert(symbol)),
            None => unit.report.add(not_defined(unit, name)),
        }
    }
    unit.report.stop_on_errors()?;
    let keeps_kernels = options.whole_program || !exported.iter().any(|&symbol| is_kernel(symbol));

    for list in ["llvm.used", "llvm.compiler.used"] {
        module.variable(list).inspect(|list| list.erase());
    }
    let mut visible_variables = Vec::new();
    for symbol in module.symbols().filter(|symbol| !symbol.is_declaration()) {
        if exported.contains(&symbol) || keeps_kernels && is_kernel(symbol) {
            match symbol.linkage() {
                Linkage::LinkOnceAny => symbol.set_linkage(Linkage::WeakAny),
                Linkage::LinkOnceOdr => symbol.set_linkage(Linkage::WeakOdr),
                Linkage::Internal | Linkage::Private => symbol.set_linkage(Linkage::External),
                _ => {}
            }
        } else if !matches!(symbol.linkage(), Linkage::Appending | Linkage::AvailableExternally) {
            if symbol.as_variable().is_some() && !symbol.is_local() {
                visible_variables.push((symbol.name_bytes().to_vec(), symbol.linkage()));
            }
            symbol.set_linkage(Linkage::Internal);
        }
    }
    unit.run_passes("globaldce")?;
    // The host may read and write any variable that is still in use.
    for (name, linkage) in visible_variables {
        module.symbol(name).inspect(|variable| variable.set_linkage(linkage));
    }
    Ok(())
}

/// Whether this is a kernel, or an alias of one.
fn is_kernel(symbol: Global) -> bool {
    let target = if symbol.kind() == crate::llvm::ValueKind::Alias {
        symbol.operand(0)
    } else {
        symbol.value()
    };
    target.as_function().is_some_and(Function::is_kernel)
}

fn not_defined(unit: &Unit, name: &str) -> Diagnostic {
    let error = Diagnostic::invalid(format!("`{name}` is to be exported, but no input defines it"));
    let defined =
        unit.module.symbols().filter(|symbol| !symbol.is_declaration()).map(|symbol| symbol.name());
    let near = |candidate: &str| {
        strsim::damerau_levenshtein(candidate, name) <= 2
            || crate::llvm::demangle(candidate).starts_with(&format!("{name}("))
    };
    match defined.into_iter().find(|candidate| near(candidate)) {
        Some(nearest) => error.help(format!("did you mean `{nearest}`?")),
        None => error,
    }
}
