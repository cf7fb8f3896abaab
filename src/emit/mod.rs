//! Code generation. LLVM writes the functions, and llptx the variables.

mod annotations;
mod explain;
mod metadata;
mod names;
mod passes;
mod text;
mod variables;

pub use annotations::Annotations;
pub use explain::Requirements;
pub use metadata::{launch_bounds, shared_variables};

use crate::Output;
use crate::diagnostic::Result;
use crate::llvm::Failure;
use crate::unit::Unit;

pub fn module(unit: &Unit) -> Result<Output> {
    explain::refuse_unselectable(unit)?;
    let original_names = names::make_legal(unit);
    let mut output = metadata::describe(unit, &original_names);
    let variables = variables::take_over(unit);
    let code = generate(unit).map_err(|failure| explain::failure(unit, failure))?;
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
