//! A function's loops.

use std::ffi::c_void;

use llvm_sys::prelude::LLVMValueRef;

use super::convert::ToC;
use super::shim::{Bytes, Callback};
use super::{Block, Function, Instruction};

pub struct Loop<'c> {
    /// The header first; those of inner loops too.
    pub blocks: Vec<Block<'c>>,
    /// The branch back to the header, if there is only one.
    pub latch: Option<Instruction<'c>>,
    /// How often the body runs, if that is a constant and was asked for.
    pub trips: Option<u32>,
    pub forbids_unrolling: bool,
}

impl<'c> Loop<'c> {
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'c>> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }
}

#[repr(C)]
struct Facts<'c> {
    blocks: *const Block<'c>,
    block_count: usize,
    latch: Option<Instruction<'c>>,
    trips: u32,
    forbids_unrolling: bool,
}

type LoopSink = Callback<unsafe extern "C" fn(*mut c_void, &Facts)>;

unsafe extern "C" {
    fn llptx_find_loops(function: LLVMValueRef, count_trips: bool, hint: Bytes, sink: &LoopSink);
    fn llptx_mark_loops(function: LLVMValueRef, hint: Bytes, mark: Bytes);
}

unsafe extern "C" fn add(loops: *mut c_void, facts: &Facts) {
    // SAFETY: `loops` is the list that was passed, and LLVM's array lives for this call.
    let (loops, blocks) = unsafe {
        (
            &mut *loops.cast::<Vec<Loop>>(),
            std::slice::from_raw_parts(facts.blocks, facts.block_count),
        )
    };
    let trips = Some(facts.trips).filter(|&trips| trips != 0);
    loops.push(Loop {
        blocks: blocks.into(),
        latch: facts.latch,
        trips,
        forbids_unrolling: facts.forbids_unrolling,
    });
}

impl<'c> Function<'c> {
    /// Outer loops come before those inside them. Counting trips costs more than all the rest.
    pub fn loops(self, count_trips: bool) -> Vec<Loop<'c>> {
        self.find_loops(count_trips, "")
    }

    /// The loops whose metadata has this option.
    pub fn loops_with_hint(self, hint: &str) -> Vec<Loop<'c>> {
        self.find_loops(true, hint)
    }

    /// Adds the option `mark` to the metadata of each loop that has `hint`.
    pub fn mark_loops(self, hint: &str, mark: &str) {
        assert!(!self.is_declaration());
        ffi!(llptx_mark_loops(self, hint, mark))
    }

    fn find_loops(self, count_trips: bool, hint: &str) -> Vec<Loop<'c>> {
        assert!(!self.is_declaration());
        let mut loops = Vec::new();
        // SAFETY: the function has a body, and the list outlives the call.
        unsafe {
            llptx_find_loops(
                self.to_c(),
                count_trips,
                hint.to_c(),
                &LoopSink { state: (&raw mut loops).cast(), function: add },
            )
        };
        loops
    }
}
