//! Calls that differ from their callee, as those of old C and of other manglings do.

use super::{Outcome, Rewriter};
use crate::diagnostic::{Diagnostic, quoted};
use crate::llvm::{Call, Function, Instruction, Opcode, Slot, Type, TypeKind, Value};

pub fn normalize<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    call.set_convention(0);
    // PTX has no tail calls, so `musttail` can only be an ordinary one.
    call.set_tail(false);
    // A function with odd parameters has been retyped, and its calls follow later.
    (!super::signatures::is_odd_call(b, call)).then(|| match_callee(b, instruction))?
}

pub fn match_callee<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    let callee = call.called_function()?;
    let ty = callee.value_type();
    if callee.is_kernel() {
        let message = format!(
            "kernel {} is called, but its body is not in this module",
            quoted(&callee.name())
        );
        return Some(
            Diagnostic::unsupported(message).help("link the module that defines it").into(),
        );
    }
    if ty == call.function_type() {
        return None;
    }
    b.at(instruction);
    Some(converted_call(b, call, callee).unwrap_or_else(|| {
        let message = format!(
            "{} is called as `{}`, but it is `{ty}`",
            quoted(&callee.name()),
            call.function_type()
        );
        Diagnostic::invalid(message).help("make the declaration match the definition").into()
    }))
}

fn converted_call<'c>(
    b: &Rewriter<'_, 'c>,
    call: Call<'c>,
    callee: Function<'c>,
) -> Option<Outcome<'c>> {
    let (ty, mut arguments) = (callee.value_type(), call.arguments());
    let parameters = ty.parameters();
    if arguments.len() < parameters.len()
        || call.is_used() && !is_convertible(b, ty.result(), call.ty())
    {
        return None;
    }
    if !ty.is_variadic() {
        arguments.truncate(parameters.len());
    }
    for (index, (argument, &parameter)) in (0..).zip(arguments.iter_mut().zip(&parameters)) {
        let is_signed = !call.attributes(Slot::Parameter(index)).has("zeroext");
        *argument = is_convertible(b, argument.ty(), parameter)
            .then(|| convert(b, *argument, parameter, is_signed))?;
    }
    let new = b.call_through(ty, callee.value(), &arguments);
    for slot in (0..parameters.len() as u32).map(Slot::Parameter) {
        new.attributes(slot).copy_from(callee.attributes(slot));
    }
    let is_signed =
        !callee.attributes(Slot::Result).has("zeroext") && ty.result().int_bits() != Some(1);
    Some(if call.is_used() {
        convert(b, new.value(), call.ty(), is_signed).into()
    } else {
        Outcome::Erase
    })
}

fn is_convertible(b: &Rewriter, from: Type, to: Type) -> bool {
    let is_word = |ty: Type| matches!(ty.kind(), TypeKind::Int | TypeKind::Pointer);
    let is_plain = |ty: Type| ty.bits().is_some() || ty.is(TypeKind::Vector);
    from == to
        || is_word(from) && is_word(to)
        || is_plain(from) && is_plain(to) && b.layout().bits(from) == b.layout().bits(to)
}

fn convert<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>, to: Type<'c>, is_signed: bool) -> Value<'c> {
    match (value.ty().kind(), to.kind()) {
        (TypeKind::Int, TypeKind::Int) => {
            b.resize(value, to, is_signed && value.ty().int_bits() != Some(1))
        }
        (TypeKind::Int, TypeKind::Pointer) => b.cast(Opcode::IntToPtr, value, to),
        (TypeKind::Pointer, TypeKind::Int) => b.cast(Opcode::PtrToInt, value, to),
        _ => b.reinterpret(value, to),
    }
}
