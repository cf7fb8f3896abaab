//! Code generation. LLVM writes the functions, and llptx the variables.

mod annotations;
mod layout;
mod lines;
mod metadata;
mod names;
mod passes;
mod prepare;
mod text;
mod variables;

pub use annotations::Annotations;
pub use metadata::launch_bounds;
pub use names::make_legal as make_names_legal;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::Failure;
use crate::unit::Unit;
use crate::{Error, Output};

/// The PTX of a module, or of one part of it.
pub struct Piece {
    symbols: Output,
    variables: Vec<variables::Line>,
    code: Vec<u8>,
}

pub fn module(unit: &Unit) -> Result<Output> {
    Ok(join(unit, vec![piece(unit)?]))
}

pub fn piece(unit: &Unit) -> Result<Piece> {
    prepare::functions(unit)?;
    make_names_legal(unit);
    let symbols = metadata::describe(unit);
    let variables = variables::take_over(unit);
    let code = generate(unit).map_err(|failure| explain(unit, failure))?;
    Ok(Piece { symbols, variables, code })
}

pub fn join(unit: &Unit, pieces: Vec<Piece>) -> Output {
    let variables = variables::merge(pieces.iter().flat_map(|piece| &piece.variables));
    let text = text::assemble(pieces.iter().map(|piece| &*piece.code), &variables);
    metadata::complete(unit, text, pieces.into_iter().map(|piece| piece.symbols))
}

fn generate(unit: &Unit) -> std::result::Result<Vec<u8>, Failure> {
    let needs = passes::Needs::of(unit.module);
    // The printer keeps state about DWARF sections from one module to the next.
    let is_reusable = !unit.module.has_full_debug_info() && unit.options.skipped_passes.is_empty();
    let mut idle = unit.engine.generators.borrow_mut();
    let generator = match idle.iter().position(|&(key, _)| is_reusable && key == needs.0) {
        Some(at) => idle.swap_remove(at).1,
        None => unit.engine.machine.code_generator(|pass| {
            needs.runs(pass) && !unit.options.skipped_passes.iter().any(|skipped| skipped == pass)
        }),
    };
    let (code, generator) = generator.generate(unit.module)?;
    idle.extend(is_reusable.then_some((needs.0, generator)));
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
