//! Stack slots that LLVM mishandles. NVPTX lowers only generic ones, and SROA loses copies of
//! vectors whose lanes are not whole bytes.

use super::packing::has_odd_lanes;
use super::{Outcome, Rewriter};
use crate::llvm::{Instruction, Value};
use crate::target::space;

pub fn make_plain<'c>(b: &Rewriter<'_, 'c>, slot: Instruction<'c>) -> Option<Outcome<'c>> {
    let ty = slot.allocated_type();
    let has_odd_lanes = ty.contains(&has_odd_lanes);
    if !has_odd_lanes && slot.ty().address_space() != Some(space::LOCAL) {
        return None;
    }
    let plain =
        b.at(slot).alloca_array(if has_odd_lanes { b.words_like(ty) } else { ty }, slot.operand(0));
    plain.set_alignment(slot.alignment());
    // Lifetime marks may only name an `alloca` itself.
    let calls: Vec<_> = slot.users().filter_map(Value::as_call).collect();
    for mark in calls
        .into_iter()
        .filter(|call| call.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime.")))
    {
        mark.erase();
    }
    Some(b.reinterpret(plain.value(), slot.ty()).into())
}
