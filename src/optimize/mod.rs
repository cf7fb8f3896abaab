//! The optimiser. Each function is simplified once, after all that it calls is inlined.

mod inline;
mod passes;
mod shape;

pub use inline::into as inline_into;
use passes::Stage;
use shape::Shape;

use crate::OptLevel;
use crate::diagnostic::Result;
use crate::llvm::Function;
use crate::unit::Unit;

pub fn module(unit: &Unit) -> Result {
    inline::bottom_up(unit)?;
    crate::offload::place_thread_state(unit)?;
    if unit.options.opt_level == OptLevel::O0 {
        return unit.run_passes(passes::DROP_UNUSED);
    }
    unit.run_passes(passes::WHOLE_MODULE)?;
    for function in unit.module.definitions() {
        run(unit, function, passes::MAIN)?;
    }
    // Simplifying turns some indirect calls into direct ones.
    for function in unit.module.definitions().collect::<Vec<_>>() {
        if inline::into(unit, function) {
            run(unit, function, passes::MAIN)?;
        }
    }
    unit.run_passes(passes::DROP_UNUSED)
}

/// Simplifies a module that holds one library function and its helpers.
pub fn library_function(unit: &Unit) -> Result {
    inline::bottom_up(unit)?;
    unit.run_passes(passes::DROP_UNUSED)?;
    unit.module.definitions().try_for_each(|function| run(unit, function, passes::LIBRARY))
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
