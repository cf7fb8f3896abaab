//! Code generation. LLVM writes the functions, and llptx the variables.

mod annotations;
mod metadata;
mod names;
mod passes;
mod text;
mod variables;

pub use annotations::Annotations;
pub use metadata::{launch_bounds, shared_variables};

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::Failure;
use crate::unit::Unit;
use crate::{Error, Output};

pub fn module(unit: &Unit) -> Result<Output> {
    let original_names = names::make_legal(unit);
    let mut output = metadata::describe(unit, &original_names);
    let variables = variables::take_over(unit);
    let code = generate(unit).map_err(|failure| explain(unit, failure))?;
    output.text = text::assemble(&[code], &variables);
    metadata::add_parameters(&mut output);
    Ok(output)
}

fn generate(unit: &Unit) -> std::result::Result<Vec<u8>, Failure> {
    let needs = passes::Needs::of(unit);
    // The printer keeps state about debug sections and demoted variables from one module to the next.
    let is_reusable = !unit.module.has_debug_info() && unit.options.skipped_passes.is_empty();
    let mut idle = unit.engine.generators.borrow_mut();
    let generator = match idle.iter().position(|&(key, _)| is_reusable && key == needs.key()) {
        Some(at) => idle.swap_remove(at).1,
        None => {
            let mut runs = needs.filter();
            unit.engine.machine.code_generator(|pass| {
                runs(pass) && !unit.options.skipped_passes.iter().any(|skipped| skipped == pass)
            })
        }
    };
    let (code, generator) = generator.generate(unit.module)?;
    idle.extend(is_reusable.then_some((needs.key(), generator)));
    Ok(code)
}

/// This error stands only if the checks of a second run find nothing more exact.
fn explain(unit: &Unit, failure: Failure) -> Error {
    unit.report.ask_for_places();
    let mut lines = failure.message.lines().map(str::trim);
    let first = lines.next().unwrap_or("").trim_start_matches("<unknown>:0:0: ");
    let error = Diagnostic::unsupported(format!(
        "LLVM cannot compile this module for {}: {first}",
        unit.target.arch
    ));
    lines.filter(|line| line.starts_with("In function")).fold(error, Diagnostic::note).into()
}
