//! Vectors whose lanes are not whole bytes. In memory the lanes are packed, and NVPTX sometimes
//! stores the register that holds them instead.

use super::{Outcome, Rewriter};
use crate::llvm::{Instruction, Type, Value};

pub fn has_odd_lanes(ty: Type) -> bool {
    ty.lanes().is_some()
        && ty.scalar().int_bits().is_some_and(|bits| bits < 8 || !bits.is_power_of_two())
}

pub fn store<'c>(b: &Rewriter<'_, 'c>, store: Instruction<'c>) -> Option<Outcome<'c>> {
    let value = Some(store.operand(0)).filter(|value| value.ty().contains(&has_odd_lanes))?;
    let ty = value.ty();
    if !ty.is_aggregate() {
        store.set_operand(0, pack(b.at(store), value));
        return None;
    }
    for index in 0..ty.member_count() {
        let offset = b.layout().member_offset(ty, index);
        let place = b.at(store).offset(store.pointer(), b.i64(offset as i64));
        let alignment = 1 << (u64::from(store.alignment()) | offset).trailing_zeros();
        b.store(b.field(value, index as u32), place, alignment).set_volatile(store.is_volatile());
    }
    Some(Outcome::Erase)
}

/// The code generator may cast through a store.
pub fn bit_cast<'c>(b: &Rewriter<'_, 'c>, cast: Instruction<'c>) -> Option<Outcome<'c>> {
    let vector = Some(cast.operand(0)).filter(|vector| has_odd_lanes(vector.ty()))?;
    Some(b.reinterpret(pack(b.at(cast), vector), cast.ty()).into())
}

fn pack<'c>(b: &Rewriter<'_, 'c>, vector: Value<'c>) -> Value<'c> {
    let (whole, bits) =
        (b.types.int(b.layout().bits(vector.ty()) as u32), b.layout().bits(vector.ty().scalar()));
    (0..vector.ty().member_count()).fold(whole.zero(), |packed, index| {
        let lane = b.resize(without_poison(b, b.lane(vector, b.i32(index as i64))), whole, false);
        b.or(packed, b.shl(lane, whole.int((index * bits) as i64)))
    })
}

/// One poison lane must not spoil the others. On a frozen `i1` lane, LLVM's DAG combiner can loop
/// for ever, so that one passes through empty assembly.
fn without_poison<'c>(b: &Rewriter<'_, 'c>, lane: Value<'c>) -> Value<'c> {
    if lane.ty().int_bits() == Some(1) && !lane.is_constant() {
        b.asm("", "=b,0", lane.ty(), &[lane])
    } else {
        b.freeze(lane)
    }
}
