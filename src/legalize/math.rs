//! Math intrinsics that PTX has no exact instruction for. They go to libdevice.

use super::{Outcome, Rewriter};
use crate::llvm::{FastMath, Instruction, Opcode, Predicate, Type, TypeKind, Value};

/// Each takes and returns floating-point values, and has the same name in libdevice.
pub const FUNCTIONS: &[&str] = &[
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2",
    "exp10", "log", "log2", "log10", "pow",
];

/// Those with a `__nv_fast_` form in single precision.
const APPROXIMABLE: &[&str] = &["sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10", "pow"];

pub fn intrinsic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let name = instruction.as_call()?.intrinsic()?.strip_prefix("llvm.")?;
    let may_approximate = instruction.fast_math() & FastMath::APPROXIMATE != 0;
    let each = |scalar: &dyn Fn(&[Value<'c>], Type<'c>) -> Value<'c>| {
        Some(b.per_lane(instruction, scalar))
    };
    match name {
        _ if FUNCTIONS.contains(&name) => each(&|operands, ty| {
            let is_fast =
                may_approximate && APPROXIMABLE.contains(&name) && !ty.is(TypeKind::Double);
            libdevice(b, &format!("{}{name}", if is_fast { "fast_" } else { "" }), operands, ty)
        }),
        "sincos" | "sincospi" => each(&|operands, ty| {
            let wide = widened(operands[0].ty());
            let places = [b.slot_for(wide), b.slot_for(wide)];
            libdevice(b, name, &[operands[0], places[0].0, places[1].0], b.types.void());
            b.aggregate(
                ty,
                &places.map(|(place, alignment)| {
                    b.resize_float(b.load(wide, place, alignment).value(), operands[0].ty())
                }),
            )
        }),
        "powi" | "ldexp" => each(&|operands, ty| {
            libdevice(b, name, &[operands[0], clamp_to_i32(b, operands[1])], ty)
        }),
        "frexp" => each(&|operands, ty| {
            let (place, alignment) = b.slot_for(b.types.int(32));
            let fraction = libdevice(b, name, &[operands[0], place], operands[0].ty());
            b.aggregate(
                ty,
                &[
                    fraction,
                    b.resize(b.load(b.types.int(32), place, alignment).value(), ty.member(1), true),
                ],
            )
        }),
        "canonicalize" if instruction.ty().bits() == Some(16) => each(&|operands, ty| {
            b.resize_float(
                b.apply("llvm.canonicalize", &[b.resize_float(operands[0], widened(ty))]),
                ty,
            )
        }),
        "modf" => each(&|operands, ty| {
            const EQUAL: u32 = 1;
            let (value, whole) = (operands[0], b.apply("llvm.trunc", operands));
            // Infinity less itself would be NaN.
            let fraction = b.select(
                b.compare_floats(EQUAL, value, whole),
                value.ty().zero(),
                b.binary(Opcode::FSub, value, whole),
            );
            b.aggregate(ty, &[b.apply("llvm.copysign", &[fraction, value]), whole])
        }),
        "lround" | "llround" | "lrint" | "llrint" => each(&|operands, ty| {
            let whole =
                b.apply(if name.ends_with("round") { "llvm.round" } else { "llvm.rint" }, operands);
            // Out of range, the result is arbitrary but not poison.
            b.freeze(b.cast(Opcode::FPToSI, whole, ty))
        }),
        _ => None,
    }
}

/// LLVM computes `x - trunc(x / y) * y`, which loses all digits when `x` is much the larger.
pub fn remainder<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    Some(b.per_lane(instruction, |operands, ty| libdevice(b, "fmod", operands, ty)))
}

/// libdevice has no 16-bit functions, and single precision holds their results with room to spare.
fn widened(ty: Type<'_>) -> Type<'_> {
    if ty.bits() == Some(16) { ty.types().float() } else { ty }
}

fn libdevice<'c>(
    b: &Rewriter<'_, 'c>,
    name: &str,
    operands: &[Value<'c>],
    result: Type<'c>,
) -> Value<'c> {
    let wide = widened(operands[0].ty());
    let arguments: Vec<_> = operands
        .iter()
        .map(|&value| if value.ty().is_float() { b.resize_float(value, wide) } else { value })
        .collect();
    let name = format!("__nv_{name}{}", if wide.is(TypeKind::Float) { "f" } else { "" });
    if result.is_float() {
        b.resize_float(b.library(&name, wide, &arguments), result)
    } else {
        b.library(&name, result, &arguments)
    }
}

/// An exponent past 32 bits acts as the nearest that fits and has the same parity.
pub fn clamp_to_i32<'c>(b: &Rewriter<'_, 'c>, exponent: Value<'c>) -> Value<'c> {
    let (ty, narrow) = (exponent.ty(), b.resize(exponent, b.types.int(32), true));
    if ty.bits() <= Some(32) {
        return narrow;
    }
    let limit =
        b.select(b.compare(Predicate::Slt, exponent, ty.zero()), b.i32(-(1 << 30)), b.i32(1 << 30));
    let fits = b.compare(Predicate::Eq, b.resize(narrow, ty, true), exponent);
    b.select(fits, narrow, b.or(limit, b.and(narrow, b.i32(1))))
}
