//! What reaches a barrier or a warp operation must be `convergent`, or the optimiser may copy it
//! into branches that threads take apart. Many front ends do not say so.

use super::{Outcome, Rewriter};
use crate::graph;
use crate::llvm::{Function, Instruction, Slot};
use crate::target::DRIVER_FUNCTIONS;
use crate::unit::Unit;

/// Parts of the PTX instructions in which threads meet.
const COLLECTIVE: &[&[u8]] =
    &[b"bar", b".sync", b"shfl", b"vote", b"activemask", b".aligned", b"call"];

/// Marks the calls whose callee cannot be looked at.
pub fn mark<'c>(_: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call().filter(|call| call.called_function().is_none())?;
    let is_collective =
        |text| COLLECTIVE.iter().any(|word| memchr::memmem::find(text, word).is_some());
    if call.callee().as_inline_asm().is_none_or(|(text, _)| is_collective(text)) {
        call.attributes(Slot::Function).add("convergent");
        call.function().attributes(Slot::Function).add("convergent");
    }
    None
}

pub fn propagate(unit: &Unit) {
    let is_unknown = |function: Function| {
        function.is_declaration()
            && function.intrinsic().is_none()
            && !DRIVER_FUNCTIONS.contains(&&*function.name())
    };
    let seeds = unit
        .module
        .functions()
        .filter(|&function| function.has("convergent") || is_unknown(function));
    graph::reachable(seeds, |function| {
        if !function.has("convergent") {
            function.attributes(Slot::Function).add("convergent");
        }
        function.users().filter_map(|user| Some(user.as_call()?.function()))
    });
}
