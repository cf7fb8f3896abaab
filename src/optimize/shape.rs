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

    pub fn has_stack_slots(&self) -> bool {
        self.0
            .entry()
            .is_some_and(|entry| entry.instructions().any(|at| at.opcode() == Opcode::Alloca))
    }
}
