//! Quick questions about a function, which decide whether a pass has anything to act on.

use crate::llvm::{Function, Opcode};

pub struct Shape<'c>(pub Function<'c>);

impl Shape<'_> {
    pub fn any(&self) -> bool {
        true
    }

    pub fn has_branches(&self) -> bool {
        self.0.entry().is_some_and(|entry| entry.next().is_some())
    }

    /// Whether a branch leads back to an earlier block, as one in every loop does.
    pub fn may_loop(&self) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        self.0.blocks().any(|block| {
            seen.insert(block);
            block.terminator().successors().any(|next| seen.contains(&next))
        })
    }

    /// Whether tidying has work that the optimiser, from `-O2` on, would not do as cheaply.
    pub fn is_raw(&self) -> bool {
        self.0.is_used() || self.has_stack_slots()
    }

    pub fn calls_itself(&self) -> bool {
        self.0.users().filter_map(|user| user.as_call()).any(|call| call.function() == self.0)
    }

    /// A helper whose loop is cheaper to unroll once than in each of its callers.
    pub fn is_small_looping_helper(&self) -> bool {
        !self.0.is_kernel() && self.may_loop() && self.0.instruction_count() <= 100
    }

    /// A wrapper of a few instructions is tidied as part of its callers.
    pub fn is_not_tiny(&self) -> bool {
        self.0.instructions().nth(8).is_some()
    }

    pub fn has_stack_slots(&self) -> bool {
        self.0
            .entry()
            .is_some_and(|entry| entry.instructions().any(|at| at.opcode() == Opcode::Alloca))
    }
}
