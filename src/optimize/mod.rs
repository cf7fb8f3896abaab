//! The optimiser. Each function is simplified once, after all that it calls is inlined.

mod alignment;
mod arrays;
mod fields;
mod induction;
mod inline;
mod math;
mod passes;
mod shape;

pub use inline::into as inline_into;
use passes::Stage;
use shape::Shape;

use crate::OptLevel;
use crate::diagnostic::Result;
use crate::llvm::{Function, Slot};
use crate::unit::Unit;

/// All that needs to see the whole module.
pub fn whole_module(unit: &Unit) -> Result {
    inline::bottom_up(unit)?;
    crate::offload::place_thread_state(unit)?;
    if unit.options.opt_level == OptLevel::O0 {
        return unit.run_passes(passes::DROP_UNUSED);
    }
    unit.run_passes(passes::WHOLE_MODULE)?;
    if unit.module.definitions().any(gains_from_attributes) {
        unit.run_passes(passes::INFER_ATTRIBUTES)?;
    }
    alignment::raise_for_shared_arrays(unit);
    Ok(())
}

/// Must not draw conclusions from who uses a variable, since this may be one part of the module.
pub fn functions(unit: &Unit) -> Result {
    if unit.options.opt_level == OptLevel::O0 {
        return Ok(());
    }
    let functions: Vec<_> = unit.module.definitions().filter(|&it| !math::is_waiting(it)).collect();
    for &function in &functions {
        simplify(unit, function)?;
        if math::inline_all(function) {
            clean_up(unit, function)?;
        }
    }
    // Simplifying turns some indirect calls into direct ones.
    for function in functions {
        if inline::into(unit, function) {
            simplify(unit, function)?;
        }
    }
    unit.run_passes(passes::DROP_UNUSED)
}

/// What a function costs to compile, in instructions. With loops, each counts three times.
pub fn effort(function: Function) -> u32 {
    function.instruction_count() * if Shape(function).may_loop() { 3 } else { 1 }
}

/// Callers gain from knowing what a function leaves alone. A kernel's loads can use the read-only
/// cache through a `noalias` parameter that proves read-only.
fn gains_from_attributes(function: Function) -> bool {
    let mut parameters = (0..)
        .zip(function.parameters())
        .map(|(index, _)| function.attributes(Slot::Parameter(index)));
    if function.is_kernel() {
        parameters.any(|parameter| parameter.has("noalias"))
    } else {
        function.is_used() && !math::is_waiting(function)
    }
}

fn simplify<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) -> Result {
    if !unit.optimizes(function) {
        return Ok(());
    }
    let (shape, works_on_loops) = (Shape(function), unit.options.opt_level >= OptLevel::O2);
    if works_on_loops && shape.may_loop() {
        math::inline_in_counted_loops(function);
    }
    run(unit, function, passes::LOOPS)?;
    if works_on_loops
        && shape.has_stack_slots()
        && shape.may_loop()
        && arrays::mark_loops(unit, function)
    {
        run(unit, function, passes::UNROLL_MARKED)?;
    }
    run(unit, function, passes::SCALARS)
}

/// Shapes addresses and memory accesses for PTX, once kernel parameters are lowered.
pub fn for_selection<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) -> Result {
    if !unit.optimizes(function) {
        return Ok(());
    }
    fields::split_phis(&unit.builder(), function);
    run(unit, function, passes::SELECTION)?;
    if unit.options.opt_level >= OptLevel::O2 && Shape(function).may_loop() {
        induction::reduce(&unit.builder(), function);
    }
    Ok(())
}

/// Simplifies a module that holds one library function and its helpers.
pub fn library_function(unit: &Unit) -> Result {
    inline::bottom_up(unit)?;
    unit.run_passes(passes::DROP_UNUSED)?;
    unit.module.definitions().try_for_each(|function| run(unit, function, passes::LIBRARY))?;
    unit.run_passes(passes::LIBRARY_ATTRIBUTES)
}

/// Tidies a function after rewrites.
pub fn clean_up<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) -> Result {
    run(unit, function, passes::AFTER_REWRITES)
}

/// Runs each stage that the function, as it is by then, has a use for.
fn run<'c>(unit: &Unit<'_, 'c>, function: Function<'c>, stages: &[Stage]) -> Result {
    if !unit.optimizes(function) {
        return Ok(());
    }
    let level = unit.options.opt_level;
    let wanted =
        stages.iter().filter(|stage| level >= stage.level && (stage.applies)(&Shape(function)));
    Ok(unit.engine.machine.run_on_function(
        unit.module,
        function,
        wanted.map(|stage| stage.passes),
    )?)
}
