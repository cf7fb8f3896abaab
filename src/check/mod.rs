//! Finds all that cannot run on the target. This comes after dead code is gone.

mod assembly;
mod instructions;
mod kernels;
mod selection;
mod symbols;
mod variables;

pub use selection::Requirements;

use crate::diagnostic::Result;
use crate::unit::Unit;

const CHECKS: &[fn(&Unit)] =
    &[symbols::check, variables::check, kernels::check, instructions::check, selection::check];

pub fn module(unit: &Unit) -> Result {
    CHECKS.iter().for_each(|check| check(unit));
    unit.report.stop_on_errors()
}
