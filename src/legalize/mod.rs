//! Rewrites what NVPTX lacks or gets wrong. Each file handles one kind, and is listed here.

mod aggregates;
mod aliases;
mod atomics;
mod attributes;
mod calls;
mod constructors;
mod control;
mod convergence;
mod conversions;
mod copies;
mod expansions;
mod hosted;
pub mod integers;
mod kernel_calls;
mod launch_bounds;
mod math;
mod nvvm_intrinsics;
mod packing;
mod precision;
pub mod quad;
mod rewriter;
mod signatures;
mod slots;
mod spaces;
mod strict_math;
mod varargs;
mod vectors;
mod weak;

pub use kernel_calls::redirect as redirect_kernel_calls;
use rewriter::{Outcome, Rewrite, Rewriter};

use crate::diagnostic::Result;
use crate::llvm::{Function, Opcode};
use crate::unit::Unit;
use crate::{link, optimize};

/// What the optimiser would otherwise misread, or spend too long on.
const EARLY_STEPS: &[fn(&Unit) -> Result] = &[
    launch_bounds::normalize,
    expansions::expand,
    aliases::resolve,
    weak::resolve,
    kernel_calls::redirect,
    attributes::apply_options,
    control::simplify,
    constructors::evaluate,
    spaces::move_variables,
    signatures::rewrite_functions,
];

fn early(opcode: Opcode) -> &'static [Rewrite] {
    use Opcode::*;
    match opcode {
        Call => &[
            calls::normalize,
            convergence::mark,
            nvvm_intrinsics::translate,
            varargs::printf,
            signatures::rewrite_call,
            spaces::refuse_write,
            strict_math::relax,
        ],
        Load => &[aggregates::load],
        Store => &[spaces::refuse_write, aggregates::store],
        AtomicRmw | CmpXchg => &[spaces::refuse_write],
        ExtractValue | InsertValue | Phi | Select | Freeze => &[aggregates::through_memory],
        Alloca => &[slots::make_plain],
        Mul | UDiv | SDiv | URem | SRem => &[integers::refuse_too_wide],
        VaArg => &[varargs::next_argument],
        _ => &[],
    }
}

/// What the optimiser understands better before it is lowered, or makes more of.
fn late(opcode: Opcode) -> &'static [Rewrite] {
    use Opcode::*;
    match opcode {
        Call => &[
            calls::match_callee,
            signatures::copy_padding,
            nvvm_intrinsics::translate,
            precision::apply,
            quad::intrinsic,
            math::intrinsic,
            conversions::saturating,
            integers::intrinsic,
            integers::hide_count,
            vectors::intrinsic,
            copies::lower,
            hosted::intrinsic,
        ],
        FAdd | FSub | FMul | FDiv | FCmp => &[precision::apply, quad::arithmetic],
        UDiv | SDiv | URem | SRem => &[integers::divide],
        FRem => &[quad::arithmetic, math::remainder],
        FPExt | FPTrunc => &[quad::resize],
        UIToFP | SIToFP => &[conversions::to_float],
        FPToUI | FPToSI => &[conversions::to_integer],
        Load => &[spaces::load_parameter_plainly, atomics::lower, quad::move_as_integer],
        Store => &[atomics::lower, quad::move_as_integer, packing::store],
        BitCast => &[packing::bit_cast],
        Shl | LShr | AShr => &[integers::hide_count],
        AtomicRmw | CmpXchg | Fence => &[atomics::lower],
        AddrSpaceCast => &[spaces::cast_through_generic],
        _ => &[],
    }
}

pub fn before_optimizing(unit: &Unit) -> Result {
    EARLY_STEPS.iter().try_for_each(|step| step(unit))?;
    let rewriter = Rewriter::new(unit);
    for function in unit.module.definitions() {
        rewriter.run(function, early);
        aggregates::finish(&rewriter, function);
    }
    convergence::propagate(unit);
    Ok(())
}

pub fn after_optimizing(unit: &Unit) -> Result {
    link::reflect::fold(unit)?;
    link::set_imports_aside(unit);
    let mut pending: Vec<Function> = unit.module.definitions().collect();
    let mut has_imported = false;
    // A rewrite may call a library function, whose body may need rewrites in turn.
    loop {
        let rewriter = Rewriter::new(unit);
        pending.retain(|&function| rewriter.run(function, late));
        if !rewriter.called_library() {
            break;
        }
        let imported = link::import_builtins(unit)?;
        for &function in &imported {
            attributes::apply_options_to(unit, function);
            rewriter.run(function, early);
        }
        pending.splice(0..0, imported.into_iter().rev());
        for &function in &pending {
            if optimize::inline_into(unit, function) {
                optimize::clean_up(unit, function)?;
            }
        }
        has_imported = true;
    }
    if has_imported {
        unit.run_passes("globaldce")?;
    }
    spaces::move_variables(unit)?;
    attributes::drop_host_only(unit)
}
