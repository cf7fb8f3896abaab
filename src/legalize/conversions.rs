//! Conversions between integers and floating point that NVPTX lacks or gets wrong.

use super::{Outcome, Rewriter, quad};
use crate::llvm::{Instruction, Opcode, Predicate, Type, TypeKind, Value};

/// The bits of a format's exponent and of its stored fraction.
pub fn format(ty: Type) -> (i64, i64) {
    match ty.kind() {
        TypeKind::Half => (5, 10),
        TypeKind::BFloat => (8, 7),
        TypeKind::Float => (8, 23),
        TypeKind::Double => (11, 52),
        _ => (15, 112),
    }
}

pub fn to_float<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    if let Some(Err(refusal)) = quad::involves_quad(instruction) {
        return Some(refusal);
    }
    let (bits, to) = (instruction.operand(0).ty().scalar().int_bits()?, instruction.ty().scalar());
    let is_signed = instruction.opcode() == Opcode::SIToFP;
    if bits == 1 {
        let one = instruction.ty().real(if is_signed { -1.0 } else { 1.0 });
        return Some(
            b.at(instruction).select(instruction.operand(0), one, instruction.ty().zero()).into(),
        );
    }
    // Before sm_90, LLVM reaches bfloat through a float that is already rounded.
    let rounds_twice = to.is(TypeKind::BFloat) && bits > 24 && !b.unit.target.has(90, 78);
    (bits > 64 || rounds_twice || to.is(TypeKind::Fp128)).then(|| {
        b.per_lane(instruction, |operands, ty| {
            let value = operands[0];
            let is_negative = if is_signed {
                b.compare(Predicate::Slt, value, value.ty().zero())
            } else {
                b.bool(false)
            };
            let magnitude = unsigned_to_float(b, b.select(is_negative, b.negate(value), value), ty);
            b.select(is_negative, b.negate_float(magnitude), magnitude)
        })
    })
}

/// Keeps the leading bits, and sets the last of them if any that were dropped is set. With two bits
/// to spare, that rounds as the whole number would.
fn unsigned_to_float<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (kept, via) = match to.kind() {
        TypeKind::Half | TypeKind::BFloat => (24, b.types.float()),
        TypeKind::Fp128 => (128, to),
        _ => (64, to),
    };
    let (int, width) = (b.types.int(32), value.ty().int_bits().expect("an integer").max(32));
    let value = b.resize(value, b.types.int(width), false);
    let length = b.sub(
        b.i32(width.into()),
        b.resize(b.apply("llvm.ctlz", &[value, b.bool(false)]), int, false),
    );
    let dropped = b.apply("llvm.usub.sat", &[length, b.i32(kept)]);
    let shift = b.resize(dropped, value.ty(), false);
    let leading = b.lshr(value, shift);
    let is_inexact = b.compare(Predicate::Ne, b.shl(leading, shift), value);
    let word = b.types.int((kept as u32).next_power_of_two());
    let leading = b.or(b.resize(leading, word, false), b.resize(is_inexact, word, false));
    if to.is(TypeKind::Fp128) {
        return quad::runtime(b, "from_scaled", to, &[leading, dropped]);
    }
    let (exponent, fraction) = format(via);
    let bias = b.i32((1 << (exponent - 1)) - 1);
    let scale_bits = b.types.int((1 + exponent + fraction) as u32);
    let power = b.resize(b.add(b.apply("llvm.umin", &[dropped, bias]), bias), scale_bits, false);
    let scale = b.reinterpret(b.shl(power, scale_bits.int(fraction)), via);
    b.resize_float(b.binary(Opcode::FMul, b.cast(Opcode::UIToFP, leading, via), scale), to)
}

pub fn to_integer<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let is_quad = match quad::involves_quad(instruction) {
        Some(Err(refusal)) => return Some(refusal),
        involved => involved.is_some(),
    };
    let ty = instruction.ty();
    match ty.scalar().int_bits()? {
        bits if bits > 64 || is_quad => {
            Some(b.per_lane(instruction, |operands, ty| shift_out(b, operands[0], ty)))
        }
        // LLVM tests for zero, the wrong way round.
        1 => {
            let wide = b.at(instruction).cast(
                Opcode::FPToSI,
                instruction.operand(0),
                ty.with_scalar(b.types.int(32)),
            );
            Some(b.resize(b.freeze(wide), ty, false).into())
        }
        _ => None,
    }
}

/// Shifts the significand by the exponent. Out of range the result is poison, so any value will do.
fn shift_out<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let value =
        if value.ty().bits() == Some(16) { b.resize_float(value, b.types.float()) } else { value };
    let (exponent_bits, fraction_bits) = format(value.ty());
    let bits = b.as_int(value);
    let (word, int) = (bits.ty(), b.types.int(32));
    let wide = if to.bits() > word.bits() { to } else { word };
    let biased = b.and(
        b.resize(b.lshr(bits, word.int(fraction_bits)), int, false),
        b.i32((1 << exponent_bits) - 1),
    );
    let exponent = b.sub(biased, b.i32((1 << (exponent_bits - 1)) - 1));
    let hidden = b.shl(word.int(1), word.int(fraction_bits));
    let significand = b.resize(b.or(b.and(bits, b.sub(hidden, word.int(1))), hidden), wide, false);
    let distance = |from, to| b.resize(b.sub(from, to), wide, false);
    let point = b.i32(fraction_bits);
    let shifted = b.select(
        b.compare(Predicate::Slt, exponent, point),
        b.lshr(significand, distance(point, exponent)),
        b.shl(significand, distance(exponent, point)),
    );
    let magnitude = b.select(
        b.compare(Predicate::Slt, exponent, b.i32(0)),
        to.zero(),
        b.resize(shifted, to, false),
    );
    b.select(b.compare(Predicate::Slt, bits, word.zero()), b.negate(magnitude), magnitude)
}

/// `llvm.fptosi.sat` and `llvm.fptoui.sat`, where the code generator would expand them into the above.
pub fn saturating<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    const AT_LEAST: u32 = 3;
    const AT_MOST: u32 = 5;
    const UNORDERED: u32 = 8;
    let is_signed = match instruction.as_call()?.intrinsic()? {
        "llvm.fptosi.sat" => true,
        "llvm.fptoui.sat" => false,
        _ => return None,
    };
    let bits = instruction.ty().scalar().int_bits()?;
    if (2..=64).contains(&bits) && quad::involves_quad(instruction).is_none() {
        return None;
    }
    Some(b.per_lane(instruction, |operands, ty| {
        let (value, real) = (operands[0], operands[0].ty());
        let lowest =
            if is_signed { b.shl(ty.int(1), ty.int(i64::from(bits) - 1)) } else { ty.zero() };
        // A power of two is exact, or else infinite.
        let wide = b.types.int(bits + 1);
        let beyond = b.cast(
            Opcode::UIToFP,
            b.shl(wide.int(1), wide.int(i64::from(bits) - i64::from(is_signed))),
            real,
        );
        let floor = if is_signed { b.negate_float(beyond) } else { real.zero() };
        let plain = b.cast(if is_signed { Opcode::FPToSI } else { Opcode::FPToUI }, value, ty);
        let bounded = b.select(b.compare_floats(AT_LEAST, value, beyond), b.not(lowest), plain);
        let bounded = b.select(b.compare_floats(AT_MOST, value, floor), lowest, bounded);
        b.select(b.compare_floats(UNORDERED, value, value), ty.zero(), bounded)
    }))
}
