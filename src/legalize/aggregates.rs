//! Large arrays as values. LLVM gives each element a register and an instruction, so they stay in
//! memory here, and move by copying loops.

use super::{Outcome, Rewriter};
use crate::llvm::{Function, Instruction, Linkage, Opcode, Type, TypeKind, Value};
use crate::target::space;

/// The most elements that are still kept in registers.
const MOST_SCALARS: u64 = 256;

fn scalars(ty: Type) -> u64 {
    match ty.kind() {
        TypeKind::Array | TypeKind::Vector => {
            ty.member_count().saturating_mul(scalars(ty.member(0)))
        }
        TypeKind::Struct => (0..ty.member_count())
            .map(|index| scalars(ty.member(index)))
            .fold(0, u64::saturating_add),
        _ => 1,
    }
}

/// A long flat struct is a front end's way to name many registers, and is left alone.
pub fn is_large(ty: Type) -> bool {
    ty.is_aggregate() && ty.contains(&|ty| ty.is(TypeKind::Array) && scalars(ty) > MOST_SCALARS)
}

fn size<'c>(b: &Rewriter<'_, 'c>, ty: Type<'c>) -> Value<'c> {
    b.i64(b.layout().store_size(ty) as i64)
}

fn copy<'c>(
    b: &Rewriter<'_, 'c>,
    to: (Value<'c>, u32),
    from: (Value<'c>, u32),
    ty: Type<'c>,
    volatile: bool,
) {
    let call = b.copy(to, from, size(b, ty)).as_call().expect("a call");
    call.set_operand(3, b.bool(volatile));
}

/// A load becomes a snapshot in a slot of its own, unless all that it feeds is the next store.
pub fn load<'c>(b: &Rewriter<'_, 'c>, load: Instruction<'c>) -> Option<Outcome<'c>> {
    let ty = load.ty();
    let is_long_vector =
        || ty.lanes() > Some(MOST_SCALARS as u32) && load.users().all(is_store) && load.is_used();
    if !(is_large(ty) || is_long_vector()) || slot_of(b, load.value()).is_some() {
        return None;
    }
    let source = (load.pointer(), load.alignment());
    let next = load.next().filter(|next| load.users().eq([next.value()]) && is_store(next.value()));
    if let Some(store) = next {
        copy(
            b.at(load),
            (store.pointer(), store.alignment()),
            source,
            ty,
            load.is_volatile() || store.is_volatile(),
        );
        store.erase();
        return Some(Outcome::Erase);
    }
    let snapshot = b.at(load).slot_for(ty);
    copy(b, snapshot, source, ty, load.is_volatile());
    Some(value_in(b, snapshot, ty).into())
}

fn is_store(user: Value) -> bool {
    user.as_instruction().is_some_and(|user| user.opcode() == Opcode::Store)
}

/// A load that only stands for the slot: each of its users reads the slot instead.
fn value_in<'c>(
    b: &Rewriter<'_, 'c>,
    (slot, alignment): (Value<'c>, u32),
    ty: Type<'c>,
) -> Value<'c> {
    b.value_slots.borrow_mut().insert(slot, ty);
    b.load(ty, slot, alignment).value()
}

/// The slot that `value` stands for.
fn slot_of<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>) -> Option<(Value<'c>, u32)> {
    let load = value.as_instruction().filter(|load| load.opcode() == Opcode::Load)?;
    let is_whole = b.value_slots.borrow().get(&load.pointer()) == Some(&load.ty());
    is_whole.then(|| (load.pointer(), load.alignment()))
}

/// Memory that holds `value`, and that no one writes while the value is in use.
fn place_of<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>) -> (Value<'c>, u32) {
    slot_of(b, value).unwrap_or_else(|| spill(b, value))
}

fn spill<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>) -> (Value<'c>, u32) {
    let (slot, alignment) = b.slot_for(value.ty());
    b.store(value, slot, alignment);
    (slot, alignment)
}

pub fn store<'c>(b: &Rewriter<'_, 'c>, store: Instruction<'c>) -> Option<Outcome<'c>> {
    let value = store.operand(0);
    let (ty, to) = (value.ty(), (store.pointer(), store.alignment()));
    if !ty.is_aggregate() && ty.lanes().is_none() {
        return None;
    }
    let from = match slot_of(b, value) {
        Some(slot) => slot,
        None if !value.is_constant() || !is_large(ty) => return None,
        None if value.is_undefined() => return Some(Outcome::Erase),
        None if value.is_zero() => {
            b.at(store).zero_fill(to.0, to.1, size(b, ty));
            return Some(Outcome::Erase);
        }
        None => {
            let table = b.module.add_variable("table", value, space::GLOBAL);
            table.set_linkage(Linkage::Private);
            table.set_read_only(true);
            (table.value(), b.layout().alignment(ty))
        }
    };
    copy(b.at(store), to, from, ty, store.is_volatile());
    Some(Outcome::Erase)
}

/// Every other use of a large value becomes loads and stores.
pub fn through_memory<'c>(
    b: &Rewriter<'_, 'c>,
    instruction: Instruction<'c>,
) -> Option<Outcome<'c>> {
    let opcode = instruction.opcode();
    let ty =
        if opcode == Opcode::ExtractValue { instruction.operand(0).ty() } else { instruction.ty() };
    if !is_large(ty) {
        return None;
    }
    b.at(instruction);
    let field = |(start, alignment): (Value<'c>, u32)| {
        let (_, offset) =
            instruction.field_indices().iter().fold((ty, 0), |(ty, offset), &index| {
                (ty.member(index.into()), offset + b.layout().member_offset(ty, index.into()))
            });
        (
            b.offset(start, b.i64(offset as i64)),
            1 << (u64::from(alignment) | offset).trailing_zeros(),
        )
    };
    Some(Outcome::Replace(match opcode {
        Opcode::ExtractValue => {
            let (place, alignment) = field(place_of(b, instruction.operand(0)));
            b.load(instruction.ty(), place, alignment).value()
        }
        Opcode::InsertValue => {
            let old = instruction.operand(0);
            // A chain of insertions fills one slot.
            let is_last_use = old
                .as_instruction()
                .is_some_and(|old| old.block() == instruction.block() && old.users().count() == 1);
            let slot = slot_of(b, old).filter(|_| is_last_use).unwrap_or_else(|| spill(b, old));
            let (place, alignment) = field(slot);
            b.store(instruction.operand(1), place, alignment);
            value_in(b, slot, ty)
        }
        Opcode::Select => {
            let [(yes, alignment), (no, _)] =
                [1, 2].map(|index| place_of(b, instruction.operand(index)));
            b.load(ty, b.select(instruction.operand(0), yes, no), alignment).value()
        }
        Opcode::Phi => {
            let (slot, alignment) = b.slot_for(ty);
            for (value, from) in instruction.incoming() {
                b.at(from.terminator()).store(value, slot, alignment);
            }
            let after_phis =
                instruction.block().instructions().find(|next| next.opcode() != Opcode::Phi)?;
            b.at(after_phis).load(ty, slot, alignment).value()
        }
        _ => instruction.operand(0),
    }))
}

/// Once a function is done, erases the loads that stood for slots.
pub fn finish<'c>(b: &Rewriter<'_, 'c>, function: Function<'c>) {
    if b.value_slots.borrow().is_empty() {
        return;
    }
    // Stores were passed over where they come before their value, as those for a loop's phi do.
    b.run(function, |opcode| if opcode == Opcode::Store { &[store] } else { &[] });
    let slots: Vec<_> = b.value_slots.borrow().keys().copied().collect();
    let loads = slots.iter().flat_map(|slot| slot.users()).filter_map(Value::as_instruction);
    let loads: Vec<_> =
        loads.filter(|load| load.opcode() == Opcode::Load && !load.is_used()).collect();
    loads.into_iter().for_each(Instruction::erase);
    b.value_slots.borrow_mut().clear();
}
