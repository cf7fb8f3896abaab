//! What the caller fixes before optimisation: constants and launch bounds.

mod bounds;
mod constants;

pub use constants::{Constant, Number};

use crate::diagnostic::Result;
use crate::llvm::Slot;
use crate::unit::Unit;

pub fn apply(unit: &Unit) -> Result {
    let options = unit.options;
    for (name, value) in &options.constants {
        constants::define(unit, name, value).unwrap_or_else(|error| unit.report.add(*error));
    }
    for (name, bounds) in &options.launch_bounds {
        bounds::set(unit, name, bounds).unwrap_or_else(|error| unit.report.add(*error));
    }
    for function in unit.module.definitions().take_while(|_| !options.jump_tables) {
        function.attributes(Slot::Function).add_string("no-jump-tables", "true");
    }
    unit.report.stop_on_errors()
}

type Refusal = Box<crate::Diagnostic>;
