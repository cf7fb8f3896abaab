//! Calls to libdevice, which are inlined after optimisation where they can be. Its functions are
//! optimised already, and often larger than the kernel. A call also hoists and merges as a whole.

use super::inline::inlinable_callee;
use crate::llvm::{Call, Function, Loop, Value};

/// A smaller function may fold with the code around it.
const FEWEST_INSTRUCTIONS: u32 = 20;

/// Whether this is a function of libdevice that only waits to be inlined.
pub fn is_waiting(function: Function) -> bool {
    function.is_local()
        && function.name_bytes().starts_with(b"__nv_")
        && function.has("alwaysinline")
        && !function.is_address_taken()
}

/// The optimiser must see what a constant decides, and what is done with a pointer.
pub fn can_wait(call: Call) -> bool {
    let is_opaque = |argument: &Value| !argument.is_constant() && argument.ty().is_float();
    let is_large = |callee: Function| callee.instruction_count() >= FEWEST_INSTRUCTIONS;
    call.called_function().is_some_and(|callee| is_waiting(callee) && is_large(callee))
        && !is_waiting(call.function())
        && call.arguments().iter().all(is_opaque)
}

fn waits(call: &Call) -> bool {
    inlinable_callee(*call).is_some_and(|callee| is_waiting(callee) && callee.can_inline())
}

/// Unrolling must know a loop's true size.
pub fn inline_in_counted_loops(function: Function) {
    if function.calls().any(|call| waits(&call)) {
        let loops = function.loops(true);
        let counted = loops.iter().filter(|found| found.trips.is_some());
        let calls = counted.flat_map(Loop::instructions).filter_map(|at| at.as_call());
        inline(crate::graph::reachable(calls.filter(waits), |_| None));
    }
}

/// Returns whether there were any.
pub fn inline_all(function: Function) -> bool {
    inline(function.calls().filter(waits).collect())
}

/// Backwards, for the reason that the inliner has.
fn inline(calls: Vec<Call>) -> bool {
    calls.into_iter().rev().filter(|call| call.inline(true)).count() > 0
}
