//! Variadic calls. Their extra arguments lie in one buffer, each at its natural alignment.

use super::{Outcome, Rewriter};
use crate::llvm::{Instruction, TypeKind};
use crate::target::space;

/// LLVM's `va_arg` reads the buffer's generic address as a local one.
pub fn next_argument<'c>(b: &Rewriter<'_, 'c>, va_arg: Instruction<'c>) -> Option<Outcome<'c>> {
    let (list, ty) = (va_arg.operand(0), va_arg.ty());
    let (pointer, alignment) = (b.types.pointer(space::GENERIC), b.layout().alignment(ty));
    let word = b.layout().alignment(pointer);
    let next = b.at(va_arg).load(pointer, list, word).value();
    let address = b.as_int(next);
    let here = b.offset(next, b.and(b.negate(address), address.ty().int(i64::from(alignment) - 1)));
    b.store(b.offset(here, b.i64(b.layout().size(ty) as i64)), list, word);
    Some(b.load(ty, here, alignment).value().into())
}

/// The driver's `vprintf` takes the buffer itself.
pub fn printf<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    call.called_function()
        .filter(|callee| callee.name_bytes() == b"printf" && callee.is_declaration())?;
    let arguments = call.arguments();
    let (format, rest) =
        arguments.split_first().filter(|(format, _)| format.ty().is(TypeKind::Pointer))?;
    let (pointer, int) = (b.types.pointer(space::GENERIC), b.types.int(32));
    b.at(instruction);
    // C promotes small arguments, but other front ends may not have.
    let promoted = rest.iter().map(|&value| match value.ty().bits() {
        Some(bits) if value.ty().is_float() && bits < 64 => b.resize_float(value, b.types.double()),
        Some(bits) if bits < 32 => b.resize(value, int, bits > 1),
        None if value.ty().is(TypeKind::Pointer) => b.reinterpret(value, pointer),
        _ => value,
    });
    let values: Vec<_> = promoted.collect();
    let ty = b.types.structure(&values.iter().map(|value| value.ty()).collect::<Vec<_>>());
    let buffer = if values.is_empty() {
        pointer.zero()
    } else {
        b.slot(ty, b.layout().alignment(ty).max(8))
    };
    for (index, &value) in (0..).zip(&values) {
        let place = b.offset(buffer, b.i64(b.layout().member_offset(ty, index) as i64));
        b.store(value, place, b.layout().alignment(value.ty()));
    }
    let printed = b.call("vprintf", int, &[b.reinterpret(*format, pointer), buffer]);
    Some(if call.ty().is(TypeKind::Int) {
        b.resize(printed, call.ty(), true).into()
    } else {
        Outcome::Erase
    })
}
