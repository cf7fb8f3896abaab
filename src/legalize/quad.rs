//! Floating-point formats that GPUs lack. `fp128` is computed by `runtime/builtins/quad.c`, on its
//! bits. The formats of x86 and PowerPC can be moved, but not computed with.

use super::{Outcome, Rewriter, math};
use crate::diagnostic::Diagnostic;
use crate::llvm::{Instruction, Opcode, Predicate, Type, TypeKind, Value};

/// The runtime has each under the same name.
const EXACT: &[&str] = &[
    "sqrt",
    "fma",
    "floor",
    "ceil",
    "trunc",
    "round",
    "roundeven",
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
];

/// `None` unless the instruction involves `fp128` or a host's format; an error for the latter.
pub fn involves_quad<'c>(instruction: Instruction<'c>) -> Option<Result<(), Outcome<'c>>> {
    let is_wide = |ty: &Type| ty.bits() > Some(64) && ty.is_float();
    let types = [instruction.ty().scalar(), instruction.operand(0).ty().scalar()];
    let mut wide = types.into_iter().filter(is_wide).peekable();
    wide.peek()?;
    Some(wide.find(|ty| !ty.is(TypeKind::Fp128)).map_or(Ok(()), |ty| Err(host_format(ty).into())))
}

pub fn host_format(ty: Type) -> Diagnostic {
    Diagnostic::unsupported(format!("a GPU cannot compute with `{ty}`"))
        .help("use `double` or `fp128`; in C this type is `long double`")
}

/// Calls the runtime with each `fp128` as an `i128`.
pub fn runtime<'c>(
    b: &Rewriter<'_, 'c>,
    name: &str,
    result: Type<'c>,
    operands: &[Value<'c>],
) -> Value<'c> {
    let carrier = |ty: Type<'c>| if ty.is(TypeKind::Fp128) { b.types.int(128) } else { ty };
    let arguments: Vec<_> =
        operands.iter().map(|&value| b.reinterpret(value, carrier(value.ty()))).collect();
    b.reinterpret(b.library(&format!("__llptx_quad_{name}"), carrier(result), &arguments), result)
}

pub fn arithmetic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    if let Err(refusal) = involves_quad(instruction)? {
        return Some(refusal);
    }
    Some(b.per_lane(instruction, |operands, ty| match instruction.opcode() {
        Opcode::FAdd => runtime(b, "add", ty, operands),
        Opcode::FSub => runtime(b, "add", ty, &[operands[0], b.negate_float(operands[1])]),
        Opcode::FMul => runtime(b, "mul", ty, operands),
        Opcode::FDiv => runtime(b, "div", ty, operands),
        Opcode::FRem => runtime(b, "fmod", ty, operands),
        _ => {
            // The runtime answers with the one bit of a predicate that holds.
            let holds = b.and(
                runtime(b, "compare", b.types.int(32), operands),
                b.i32(instruction.float_predicate().into()),
            );
            b.compare(Predicate::Ne, holds, b.i32(0))
        }
    }))
}

pub fn resize<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    if let Err(refusal) = involves_quad(instruction)? {
        return Some(refusal);
    }
    Some(b.per_lane(instruction, |operands, ty| {
        if ty.is(TypeKind::Fp128) {
            return runtime(
                b,
                "from_double",
                ty,
                &[b.as_int(b.resize_float(operands[0], b.types.double()))],
            );
        }
        let (exponent, fraction) = super::conversions::format(ty);
        let bits =
            runtime(b, "narrow", b.types.int(64), &[operands[0], b.i32(exponent), b.i32(fraction)]);
        b.reinterpret(b.resize(bits, b.types.int((1 + exponent + fraction) as u32), false), ty)
    }))
}

pub fn intrinsic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let name = instruction.as_call()?.intrinsic()?.strip_prefix("llvm.")?;
    let last = instruction.as_call()?.argument_count().checked_sub(1)?;
    let is_reduction = name.starts_with("vector.reduce.f");
    if is_reduction && instruction.ty().is(TypeKind::Fp128) {
        return Some(
            reduce(b, instruction, &name["vector.reduce.".len()..], instruction.operand(last))
                .into(),
        );
    }
    let exact = match name {
        "rint" | "nearbyint" => "roundeven",
        "fmuladd" => "fma",
        "minimumnum" => "minnum",
        "maximumnum" => "maxnum",
        "powi" | "ldexp" | "frexp" | "canonicalize" | "sincos" | "sincospi" => name,
        _ if EXACT.contains(&name) || math::FUNCTIONS.contains(&name) || is_reduction => name,
        _ => return None,
    };
    if let Err(refusal) = involves_quad(instruction)? {
        return Some(refusal);
    }
    if math::FUNCTIONS.contains(&name) || name.starts_with("sincos") {
        let error = Diagnostic::unsupported(format!("`llvm.{name}` has no `fp128` form on a GPU"));
        return Some(error.help("compute it in `double`").into());
    }
    Some(b.per_lane(instruction, |operands, ty| match name {
        "canonicalize" => runtime(b, "mul", ty, &[operands[0], ty.real(1.0)]),
        "powi" | "ldexp" => {
            runtime(b, name, ty, &[operands[0], math::clamp_to_i32(b, operands[1])])
        }
        "frexp" => {
            let exponent = runtime(b, "exponent", b.types.int(32), operands);
            let fraction = runtime(b, "ldexp", ty.member(0), &[operands[0], b.negate(exponent)]);
            b.aggregate(ty, &[fraction, b.resize(exponent, ty.member(1), true)])
        }
        _ => runtime(b, exact, ty, operands),
    }))
}

/// The code generator would expand a reduction into operations that it cannot lower.
fn reduce<'c>(
    b: &Rewriter<'_, 'c>,
    instruction: Instruction<'c>,
    operation: &str,
    vector: Value<'c>,
) -> Value<'c> {
    b.at(instruction);
    let start = Some(instruction.operand(0)).filter(|&start| start != vector);
    let lanes = (0..vector.ty().member_count() as i64).map(|index| b.lane(vector, b.i32(index)));
    let name = match operation {
        "fmin" => "minnum",
        "fmax" => "maxnum",
        _ => &operation[1..],
    };
    start
        .into_iter()
        .chain(lanes)
        .reduce(|left, right| runtime(b, name, left.ty(), &[left, right]))
        .expect("a lane")
}

/// NVPTX truncates a host's format when it loads or stores one, so it is moved as an integer.
pub fn move_as_integer<'c>(b: &Rewriter<'_, 'c>, access: Instruction<'c>) -> Option<Outcome<'c>> {
    let ty = Some(access.access_type())
        .filter(|ty| matches!(ty.kind(), TypeKind::X86Fp80 | TypeKind::PpcFp128))?;
    let int = b.types.int(ty.bits()?);
    if access.opcode() == Opcode::Load {
        let load = b.at(access).load(int, access.pointer(), access.alignment());
        load.set_volatile(access.is_volatile());
        return Some(b.reinterpret(load.value(), ty).into());
    }
    let value = access.operand(0);
    let source = value
        .as_instruction()
        .filter(|cast| cast.opcode() == Opcode::BitCast)
        .map_or(value, |cast| cast.operand(0));
    access.set_operand(0, b.at(access).reinterpret(source, int));
    None
}
