//! Intrinsics that ask about a host's machine, and have a plain answer on a GPU.

use super::{Outcome, Rewriter};
use crate::llvm::Instruction;

pub fn intrinsic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    const TO_NEAREST: i64 = 1;
    Some(match instruction.as_call()?.intrinsic()?.strip_prefix("llvm.")? {
        // Null is the documented answer where the address is unknown.
        "returnaddress" | "frameaddress" => instruction.ty().zero().into(),
        "get.rounding" => instruction.ty().int(TO_NEAREST).into(),
        "ubsantrap" => b.at(instruction).intrinsic("llvm.trap", &[], &[]).into(),
        "arithmetic.fence" => b.at(instruction).freeze(instruction.operand(0)).into(),
        "prefetch" | "clear_cache" | "pcmarker" | "fake.use" | "pseudoprobe" => Outcome::Erase,
        _ => return None,
    })
}
