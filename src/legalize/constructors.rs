//! Global constructors and destructors. No loader runs them, so they run here or not at all.

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::llvm::{Function, Linkage, Slot, Variable};
use crate::optimize;
use crate::target::space;
use crate::unit::Unit;

/// Levels of calls that are inlined, and of loops that are unrolled.
const ROUNDS: usize = 4;

pub fn evaluate(unit: &Unit) -> Result {
    for (list, is_constructor) in [("llvm.global_ctors", true), ("llvm.global_dtors", false)] {
        let Some(list) = unit.module.variable(list) else { continue };
        let functions = in_order(list);
        list.erase();
        for function in functions {
            if !run(unit, function, is_constructor)? {
                let (role, time) = if is_constructor {
                    ("constructor", "loaded")
                } else {
                    ("destructor", "unloaded")
                };
                let message = format!(
                    "the {role} {} cannot be run at compile time",
                    quoted(&function.name())
                );
                let error = Diagnostic::unsupported(message)
                    .note(format!("nothing runs it when PTX is {time}"));
                unit.report.at_symbol(
                    function.global(),
                    error.help("call it from a kernel of one thread instead"),
                );
            }
        }
    }
    Ok(())
}

fn in_order(list: Variable<'_>) -> Vec<Function<'_>> {
    let entries = list.initializer().into_iter().flat_map(|entries| entries.operands());
    let mut entries: Vec<_> = entries
        .filter_map(|entry| {
            Some((entry.member(0)?.as_int()? as u32, entry.member(1)?.as_function()?))
        })
        .collect();
    entries.sort_by_key(|&(priority, _)| priority);
    entries.into_iter().map(|(_, function)| function).collect()
}

/// A destructor that only writes variables has no effect that anyone could see.
fn run<'c>(unit: &Unit<'_, 'c>, function: Function<'c>, commit: bool) -> Result<bool> {
    if evaluate_with_final_values(unit, function, commit) {
        return Ok(true);
    }
    if function.is_declaration() {
        return Ok(false);
    }
    // LLVM's evaluator follows no loop.
    let copy = function.duplicate();
    copy.set_linkage(Linkage::Internal);
    for _ in 0..ROUNDS {
        for call in copy.calls() {
            call.attributes(Slot::Function).add("alwaysinline");
        }
        optimize::inline_into(unit, copy);
        unit.run_function_passes(
            copy,
            "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,indvars)",
        )?;
        copy.blocks().for_each(|block| block.terminator().set_loop_hint("llvm.loop.unroll.full"));
        unit.run_function_passes(copy, "loop(loop-unroll-full)")?;
    }
    let is_done = evaluate_with_final_values(unit, copy, commit);
    copy.erase();
    Ok(is_done)
}

/// The evaluator shuns variables that the host or a linker may change. A constructor runs before
/// the host can, and every copy of an ODR variable has the same one.
fn evaluate_with_final_values<'c>(
    unit: &Unit<'_, 'c>,
    function: Function<'c>,
    commit: bool,
) -> bool {
    let defined = unit.module.variables().filter(|variable| !variable.is_declaration());
    let saved: Vec<_> = defined
        .map(|variable| (variable, variable.linkage(), variable.is_externally_initialized()))
        .collect();
    for &(variable, linkage, _) in &saved {
        variable.set_externally_initialized(variable.space() == space::SHARED);
        if matches!(linkage, Linkage::WeakOdr | Linkage::LinkOnceOdr) {
            variable.set_linkage(Linkage::External);
        }
    }
    let is_done = function.evaluate(commit);
    for (variable, linkage, by_host) in saved {
        variable.set_externally_initialized(by_host);
        variable.set_linkage(linkage);
    }
    is_done
}
