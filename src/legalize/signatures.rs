//! Parameters and results of types that NVPTX passes wrongly, or not at all.
//!
//! Each travels as the bytes that it has in memory, so a host fills it in by the data layout.

use super::{Outcome, Rewriter, aggregates};
use crate::diagnostic::Result;
use crate::llvm::{Attributes, Call, Function, Instruction, Opcode, Slot, Type, TypeKind, Value};
use crate::target::space;
use crate::unit::Unit;

#[derive(Clone, Copy, PartialEq)]
enum Passing<'c> {
    Unchanged,
    /// In a wider integer.
    Widened(Type<'c>),
    /// PTX has no empty parameter. A byte keeps the place, so that the others keep their positions.
    Empty,
    /// `byval` for a parameter; for a result, through a pointer after the last parameter.
    InMemory,
}

fn is_odd(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Int => !matches!(ty.bits(), Some(1 | 8 | 16 | 32 | 64 | 128)),
        TypeKind::Vector => ty.scalar().bits().is_some_and(|bits| bits == 1 || bits > 64),
        TypeKind::Fp128 | TypeKind::X86Fp80 | TypeKind::PpcFp128 => true,
        _ => false,
    }
}

fn passing<'c>(b: &Rewriter<'_, 'c>, ty: Type<'c>) -> Passing<'c> {
    let is_foreign = |ty: Type| matches!(ty.kind(), TypeKind::ScalableVector | TypeKind::TargetExt);
    match ty.kind() {
        TypeKind::Pointer | TypeKind::Float | TypeKind::Double | TypeKind::Void => {
            Passing::Unchanged
        }
        TypeKind::Int if !is_odd(ty) => Passing::Unchanged,
        TypeKind::Int if ty.bits() < Some(64) => {
            Passing::Widened(b.types.int(b.layout().size(ty) as u32 * 8))
        }
        _ if !ty.is_sized() || ty.contains(&is_foreign) => Passing::Unchanged,
        _ if b.layout().size(ty) == 0 => Passing::Empty,
        _ if ty.contains(&is_odd) || aggregates::is_large(ty) => Passing::InMemory,
        _ => Passing::Unchanged,
    }
}

struct Signature<'c> {
    parameters: Vec<(Type<'c>, Passing<'c>)>,
    result: Passing<'c>,
    ty: Type<'c>,
}

impl<'c> Signature<'c> {
    /// `None` where nothing changes.
    fn of(b: &Rewriter<'_, 'c>, old: Type<'c>) -> Option<Self> {
        if old
            .parameters()
            .into_iter()
            .chain([old.result()])
            .all(|ty| passing(b, ty) == Passing::Unchanged)
        {
            return None;
        }
        let pointer = b.types.pointer(space::GENERIC);
        let parameters: Vec<_> =
            old.parameters().into_iter().map(|ty| (ty, passing(b, ty))).collect();
        let carrier = |&(ty, passing): &(Type<'c>, Passing<'c>)| match passing {
            Passing::Unchanged => ty,
            Passing::Widened(wide) => wide,
            Passing::Empty => b.types.int(8),
            Passing::InMemory => pointer,
        };
        let mut carriers: Vec<_> = parameters.iter().map(carrier).collect();
        let result = passing(b, old.result());
        carriers.extend((result == Passing::InMemory).then_some(pointer));
        let returned = if matches!(result, Passing::Empty | Passing::InMemory) {
            b.types.void()
        } else {
            carrier(&(old.result(), result))
        };
        Some(Self { parameters, result, ty: returned.function(&carriers, old.is_variadic()) })
    }

    fn carry_attributes(
        &self,
        b: &Rewriter<'_, 'c>,
        old: impl Fn(Slot) -> Attributes<'c>,
        new: impl Fn(Slot) -> Attributes<'c>,
    ) {
        new(Slot::Function).copy_from(old(Slot::Function));
        // It now touches its arguments' memory.
        new(Slot::Function).remove("memory");
        new(Slot::Function).remove("speculatable");
        if self.result == Passing::Unchanged {
            new(Slot::Result).copy_from(old(Slot::Result));
        }
        for (slot, &(ty, passing)) in (0..).map(Slot::Parameter).zip(&self.parameters) {
            if passing == Passing::Unchanged {
                new(slot).copy_from(old(slot));
            } else if passing == Passing::InMemory {
                new(slot).add_by_value_type(b.words_like(ty));
                new(slot).add_number("align", b.layout().alignment(ty).into());
            }
        }
    }
}

pub fn rewrite_functions(unit: &Unit) -> Result {
    let b = Rewriter::new(unit);
    for function in
        unit.module.functions().filter(|function| !function.name_bytes().starts_with(b"llvm."))
    {
        for (index, _) in (0..).zip(function.parameters()) {
            copy_as_words(&b, function.attributes(Slot::Parameter(index)), &is_odd);
        }
        // A kernel that returns a value is refused later, as it is.
        let is_refused = function.is_kernel() && !function.value_type().result().is(TypeKind::Void);
        if let Some(signature) = Signature::of(&b, function.value_type()).filter(|_| !is_refused) {
            rewrite_function(&b, function, &signature);
        }
    }
    Ok(())
}

/// LLVM copies a `byval` argument field by field, which loses padding and garbles odd fields. This
/// makes it plain words if `is_unsafe`, and a byte if it is empty. Returns whether it was empty.
fn copy_as_words<'c>(
    b: &Rewriter<'_, 'c>,
    parameter: Attributes<'c>,
    is_unsafe: &impl Fn(Type<'c>) -> bool,
) -> bool {
    let Some(ty) = parameter.by_value_type() else { return false };
    let is_empty = b.layout().size(ty) == 0;
    if is_empty || ty.contains(is_unsafe) {
        parameter.add_number(
            "align",
            parameter.number("align").unwrap_or(1).max(b.layout().alignment(ty).into()),
        );
        parameter.add_by_value_type(if is_empty { b.types.int(8) } else { b.words_like(ty) });
    }
    is_empty
}

/// A union keeps data where its type has padding. This waits until inlining is done with the types.
pub fn copy_padding<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call().filter(|&call| is_real_call(call))?;
    let has_gaps = |ty: Type| match ty.kind() {
        TypeKind::Struct => {
            (0..ty.member_count()).map(|index| b.layout().size(ty.member(index))).sum::<u64>()
                < b.layout().size(ty)
        }
        _ => b.layout().bits(ty) < b.layout().size(ty) * 8,
    };
    for index in 0..call.argument_count() {
        copy_as_words(b, call.attributes(Slot::Parameter(index)), &has_gaps);
    }
    None
}

fn rewrite_function<'c>(b: &Rewriter<'_, 'c>, old: Function<'c>, signature: &Signature<'c>) {
    let new = old.retype(signature.ty);
    signature.carry_attributes(b, |slot| old.attributes(slot), |slot| new.attributes(slot));
    if let Some(first) = new.entry().and_then(|entry| entry.first()) {
        b.at(first);
        for ((old, new), &(ty, passing)) in
            old.parameters().zip(new.parameters()).zip(&signature.parameters)
        {
            old.replace_uses(receive(b, new, ty, passing));
        }
        let returns =
            new.blocks().map(|block| block.terminator()).filter(|end| end.opcode() == Opcode::Ret);
        for end in returns.filter(|_| signature.result != Passing::Unchanged) {
            let value = end.operand(0);
            b.at(end);
            match (signature.result, new.parameters().last()) {
                (Passing::Widened(wide), _) => {
                    b.ret(b.resize(value, wide, old.attributes(Slot::Result).has("signext")))
                }
                (Passing::InMemory, Some(place)) => {
                    b.ret(b.store(value, place, b.layout().alignment(value.ty())).value())
                }
                _ => b.ret_void(),
            }
            end.erase();
        }
    }
    old.erase();
}

fn receive<'c>(
    b: &Rewriter<'_, 'c>,
    carrier: Value<'c>,
    ty: Type<'c>,
    passing: Passing<'c>,
) -> Value<'c> {
    match passing {
        Passing::Unchanged => carrier,
        Passing::Widened(_) => b.resize(carrier, ty, false),
        Passing::Empty => ty.zero(),
        Passing::InMemory => b.load(ty, carrier, b.layout().alignment(ty)).value(),
    }
}

fn is_real_call(call: Call) -> bool {
    call.callee().as_inline_asm().is_none() && !call.callee().name_bytes().starts_with(b"llvm.")
}

pub fn is_odd_call<'c>(b: &Rewriter<'_, 'c>, call: Call<'c>) -> bool {
    is_real_call(call) && Signature::of(b, call.function_type()).is_some()
}

pub fn rewrite_call<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call().filter(|&call| is_real_call(call))?;
    for index in 0..call.argument_count() {
        if copy_as_words(b, call.attributes(Slot::Parameter(index)), &is_odd) {
            call.set_operand(
                index,
                b.reinterpret(
                    b.at(instruction).slot_for(b.types.int(8)).0,
                    call.operand(index).ty(),
                ),
            );
        }
    }
    let signature = Signature::of(b, call.function_type())?;
    b.at(instruction);
    let mut arguments = call.arguments();
    for (index, (argument, &(ty, passing))) in
        (0..).zip(arguments.iter_mut().zip(&signature.parameters))
    {
        *argument = match passing {
            Passing::Unchanged => *argument,
            Passing::Widened(wide) => {
                b.resize(*argument, wide, call.attributes(Slot::Parameter(index)).has("signext"))
            }
            Passing::Empty => b.types.int(8).zero(),
            Passing::InMemory => {
                let (slot, alignment) = b.slot_for(ty);
                b.store(*argument, slot, alignment);
                slot
            }
        };
    }
    let place = (signature.result == Passing::InMemory).then(|| b.slot_for(call.ty()).0);
    arguments.splice(signature.parameters.len()..signature.parameters.len(), place);
    let new = b.call_through(signature.ty, call.callee(), &arguments);
    signature.carry_attributes(b, |slot| call.attributes(slot), |slot| new.attributes(slot));
    Some(receive(b, place.unwrap_or(new.value()), call.ty(), signature.result).into())
}
