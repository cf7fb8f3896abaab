//! Integer operations that the code generator would expand badly, or into calls to a library that
//! is not there.

use super::{Outcome, Rewriter};
use crate::diagnostic::{Diagnostic, Kind};
use crate::llvm::{Instruction, Opcode, Predicate, Type, Value};

/// Every word of such a value takes a register, and their products grow with the square.
const MOST_BITS: u32 = 8192;
const MOST_LANES: u32 = 4096;

pub fn too_wide(ty: Type) -> Option<Diagnostic> {
    ty.contains(&|ty| ty.int_bits() > Some(MOST_BITS) || ty.lanes() > Some(MOST_LANES)).then(|| {
        let message = format!("`{ty}` is over llptx's limits of {MOST_BITS} bits in an integer and {MOST_LANES} lanes in a vector");
        Diagnostic::new(Kind::Limit, message).help("keep the data in an array, and loop over it")
    })
}

/// The optimiser would reason about such a product for minutes before the checks see it.
pub fn refuse_too_wide<'c>(
    _: &Rewriter<'_, 'c>,
    instruction: Instruction<'c>,
) -> Option<Outcome<'c>> {
    too_wide(instruction.ty()).map(Outcome::from)
}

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

/// NVPTX builds a wide shift from shifts by `n` and `64 - n`. If LLVM only then finds that `n` is
/// 0, it takes the result for undefined. So it is kept from knowing the count.
pub fn hide_count<'c>(b: &Rewriter<'_, 'c>, shift: Instruction<'c>) -> Option<Outcome<'c>> {
    let bits = shift.ty().scalar().int_bits().filter(|&bits| bits > 64)?;
    let index = match shift.as_call().map(|call| call.intrinsic()) {
        None | Some(Some("llvm.sshl.sat" | "llvm.ushl.sat")) => 1,
        Some(Some("llvm.fshl" | "llvm.fshr")) if bits.is_power_of_two() => 2,
        _ => return None,
    };
    let count = Some(shift.operand(index)).filter(|count| !count.is_constant())?;
    let is_hidden =
        |value: Value| value.as_call().is_some_and(|call| call.callee().as_inline_asm().is_some());
    if shift.ty().lanes().is_some() {
        return Some(b.per_lane(shift, |operands, _| {
            match shift.as_call().and_then(|call| call.intrinsic()) {
                Some(name) => b.apply(name, operands),
                None => b.binary(shift.opcode(), operands[0], operands[1]),
            }
        }));
    }
    if !count.operands().any(is_hidden) {
        let int = b.types.int(32);
        let hidden =
            b.asm("mov.b32 $0, $1;", "=r,r", int, &[b.at(shift).resize(count, int, false)]);
        shift.set_operand(index, b.resize(hidden, count.ty(), false));
    }
    None
}

/// Division of up to 128 bits goes to the runtime. LLVM expands wider ones, and powers of two.
pub fn divide<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    instruction.ty().scalar().int_bits().filter(|bits| (65..=128).contains(bits))?;
    if instruction
        .operand(1)
        .data()
        .is_some_and(|bytes| bytes.iter().map(|byte| byte.count_ones()).sum::<u32>() == 1)
    {
        return None;
    }
    let opcode = instruction.opcode();
    let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    Some(b.per_lane(instruction, |operands, ty| {
        let wide = b.types.int(128);
        let [left, right] =
            [0, 1].map(|index| b.resize(b.freeze(operands[index]), wide, is_signed));
        let magnitude =
            |value| if is_signed { b.apply("llvm.abs", &[value, b.bool(false)]) } else { value };
        let mut quotient = b.library("__llptx_divide", wide, &[magnitude(left), magnitude(right)]);
        if is_signed {
            quotient = b.select(
                b.compare(Predicate::Slt, b.xor(left, right), wide.zero()),
                b.negate(quotient),
                quotient,
            );
        }
        let is_remainder = matches!(opcode, Opcode::URem | Opcode::SRem);
        b.resize(
            if is_remainder { b.sub(left, b.mul(quotient, right)) } else { quotient },
            ty,
            false,
        )
    }))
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
