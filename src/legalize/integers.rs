//! Integer intrinsics that the code generator would expand into calls to a library that is not there.

use super::{Outcome, Rewriter};
use crate::llvm::{Instruction, Opcode, Predicate, Type, Value};

pub fn intrinsic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let name = instruction.as_call()?.intrinsic()?.strip_prefix("llvm.")?;
    match name.split_once('.').unwrap_or((name, "")) {
        (operation @ ("smul" | "umul" | "sdiv" | "udiv"), form @ ("fix" | "fix.sat")) => {
            Some(b.per_lane(instruction, |operands, ty| {
                fixed_point(b, operation, form == "fix.sat", operands, ty)
            }))
        }
        // The count is taken modulo the width, which for an odd one is a wide division.
        (direction @ ("fshl" | "fshr"), "")
            if instruction
                .ty()
                .scalar()
                .bits()
                .is_some_and(|bits| bits > 64 && !bits.is_power_of_two()) =>
        {
            Some(b.per_lane(instruction, |operands, ty| {
                funnel_shift(b, direction == "fshl", operands, ty)
            }))
        }
        ("clmul", "") => {
            Some(b.per_lane(instruction, |operands, ty| carryless_product(b, operands, ty)))
        }
        _ => None,
    }
}

fn fixed_point<'c>(
    b: &Rewriter<'_, 'c>,
    operation: &str,
    saturates: bool,
    operands: &[Value<'c>],
    ty: Type<'c>,
) -> Value<'c> {
    let (is_signed, bits) = (operation.starts_with('s'), ty.int_bits().expect("an integer"));
    let wide = b.types.int(bits * 2);
    let [left, right] = [0, 1].map(|index| b.resize(operands[index], wide, is_signed));
    let scale = b.resize(operands[2], wide, false);
    let exact = match operation {
        "smul" => b.ashr(b.mul(left, right), scale),
        "umul" => b.lshr(b.mul(left, right), scale),
        "udiv" => b.binary(Opcode::UDiv, b.shl(left, scale), right),
        _ => {
            // Towards minus infinity, as LLVM does on every other target.
            let dividend = b.shl(left, scale);
            let quotient = b.binary(Opcode::SDiv, dividend, right);
            let is_inexact = b.compare(Predicate::Ne, b.mul(quotient, right), dividend);
            let is_negative = b.compare(Predicate::Slt, b.xor(left, right), wide.zero());
            b.sub(quotient, b.resize(b.and(is_inexact, is_negative), wide, false))
        }
    };
    let highest =
        b.sub(b.shl(wide.int(1), wide.int(i64::from(bits) - i64::from(is_signed))), wide.int(1));
    let bounded = match (saturates, is_signed) {
        (false, _) => exact,
        (true, false) => b.apply("llvm.umin", &[exact, highest]),
        (true, true) => {
            b.apply("llvm.smax", &[b.apply("llvm.smin", &[exact, highest]), b.not(highest)])
        }
    };
    b.resize(bounded, ty, false)
}

fn funnel_shift<'c>(
    b: &Rewriter<'_, 'c>,
    is_left: bool,
    operands: &[Value<'c>],
    ty: Type<'c>,
) -> Value<'c> {
    let (width, one) = (ty.int(ty.int_bits().expect("an integer").into()), ty.int(1));
    let count = b.binary(Opcode::URem, operands[2], width);
    // In two steps, since a shift by the whole width is poison.
    let rest = b.sub(b.sub(width, one), count);
    if is_left {
        b.or(b.shl(operands[0], count), b.lshr(b.lshr(operands[1], one), rest))
    } else {
        b.or(b.shl(b.shl(operands[0], one), rest), b.lshr(operands[1], count))
    }
}

fn carryless_product<'c>(b: &Rewriter<'_, 'c>, operands: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
    (0..ty.int_bits().expect("an integer")).map(|bit| ty.int(bit.into())).fold(
        ty.zero(),
        |sum, bit| {
            let is_set = b.resize(b.lshr(operands[1], bit), b.types.int(1), false);
            b.xor(sum, b.select(is_set, b.shl(operands[0], bit), ty.zero()))
        },
    )
}
