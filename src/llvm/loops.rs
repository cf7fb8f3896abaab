//! The loops of a function.

use std::ffi::c_void;

use llvm_sys::prelude::LLVMValueRef;

use super::convert::ToC;
use super::shim::{Bytes, Callback};
use super::{Function, Instruction};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Loop<'c> {
    /// A branch back to the loop's start.
    pub branch: Instruction<'c>,
    /// 0 where it is not a constant.
    pub trip_count: u32,
    pub is_convergent: bool,
}

type LoopSink = Callback<unsafe extern "C" fn(*mut c_void, &Loop)>;

unsafe extern "C" {
    fn llptx_mark_loops(function: LLVMValueRef, hint: Bytes, mark: Bytes);
    fn llptx_loops_with_hint(function: LLVMValueRef, hint: Bytes, sink: &LoopSink);
}

impl<'c> Function<'c> {
    /// Adds the option `mark` to the metadata of each loop that has `hint`.
    pub fn mark_loops(self, hint: &str, mark: &str) {
        assert!(!self.is_declaration());
        ffi!(llptx_mark_loops(self, hint, mark))
    }

    /// The loops whose metadata has this option.
    pub fn loops_with_hint(self, hint: &str) -> Vec<Loop<'c>> {
        unsafe extern "C" fn add(loops: *mut c_void, found: &Loop) {
            // SAFETY: `loops` is the list below.
            unsafe { (*loops.cast::<Vec<Loop>>()).push(*found) }
        }
        assert!(!self.is_declaration());
        let mut loops = Vec::new();
        let sink = LoopSink { state: (&raw mut loops).cast(), function: add };
        // SAFETY: the function has a body, and the list outlives the call.
        unsafe { llptx_loops_with_hint(self.to_c(), hint.to_c(), &sink) };
        loops
    }
}
