//! The options that trade single-precision accuracy for speed, and `--fma=off`.

use super::{Outcome, Rewriter};
use crate::llvm::{FastMath, Instruction, Opcode, Slot, TypeKind};

pub fn apply<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let options = b.unit.options;
    if options.fma && !options.approx_div && !options.approx_sqrt {
        return None;
    }
    let intrinsic = instruction.as_call().and_then(|call| call.intrinsic());
    if !options.fma {
        instruction.set_fast_math(instruction.fast_math() & !FastMath::CONTRACT);
        if intrinsic == Some("llvm.fmuladd") {
            let product = b.at(instruction).binary(
                Opcode::FMul,
                instruction.operand(0),
                instruction.operand(1),
            );
            return Some(b.binary(Opcode::FAdd, product, instruction.operand(2)).into());
        }
    }
    if !instruction.ty().scalar().is(TypeKind::Float)
        || instruction.fast_math() & FastMath::APPROXIMATE != 0
    {
        return None;
    }
    let is_division = instruction.opcode() == Opcode::FDiv && options.approx_div;
    // `div.approx` fails for divisors over 2^126. Only `--fast-math` accepts that, as in nvcc.
    if is_division
        && !options.approx_functions
        && instruction.operand(0) != instruction.ty().real(1.0)
    {
        let mode = instruction.function().attributes(Slot::Function).string("denormal-fp-math-f32");
        let flushes = mode.is_some_and(|mode| mode.starts_with(b"preserve-sign"));
        let name = if flushes { "llvm.nvvm.div.full.ftz" } else { "llvm.nvvm.div.full" };
        return Some(b.per_lane(instruction, |operands, _| b.intrinsic(name, &[], operands)));
    }
    if is_division || intrinsic == Some("llvm.sqrt") && options.approx_sqrt {
        instruction.set_fast_math(instruction.fast_math() | FastMath::APPROXIMATE);
    }
    None
}
