//! Inlining. A call on a GPU spills registers and hides address spaces, so nearly all is inlined.

use super::passes;
use crate::diagnostic::Result;
use crate::graph;
use crate::llvm::{Call, Function, Linkage, Opcode, Slot};
use crate::unit::Unit;

/// Instructions in a function that is copied to each of its callers.
const SMALL: u32 = 400;
/// The same, for a call that is passed a stack slot: inlining may turn that into registers.
const SMALL_WITH_SLOT: u32 = 3000;
/// A caller of this size takes only what must be inlined, so that call trees cannot explode.
const HUGE: u32 = 100_000;

/// Inlines callees before their callers, and tidies each function once.
pub fn bottom_up(unit: &Unit) -> Result {
    let (order, recursive) = graph::post_order(unit.module.definitions(), |function| {
        function
            .calls()
            .filter_map(Call::called_function)
            .filter(|callee| !callee.is_declaration())
            .collect()
    });
    // One function of each cycle stays a call, and the rest of the cycle may be inlined into it.
    for function in recursive.into_iter().filter(|function| !function.has("optnone")) {
        function.attributes(Slot::Function).remove("alwaysinline");
        function.attributes(Slot::Function).add("noinline");
    }
    for function in order {
        for callee in inline_calls(unit, function) {
            if is_discardable(callee) && callee.is_unused() {
                // Its calls would otherwise count as uses of other functions.
                callee.erase();
            }
        }
        super::run(unit, function, passes::TIDY)?;
    }
    Ok(())
}

/// Inlines the calls in `caller` that are worth it, and returns whether there were any.
pub fn into<'c>(unit: &Unit<'_, 'c>, caller: Function<'c>) -> bool {
    !inline_calls(unit, caller).is_empty()
}

/// Returns the functions that were inlined, each once.
fn inline_calls<'c>(unit: &Unit<'_, 'c>, caller: Function<'c>) -> Vec<Function<'c>> {
    let calls: Vec<_> =
        caller.calls().filter_map(|call| Some((call, inlinable_callee(call)?))).collect();
    if calls.is_empty() {
        return Vec::new();
    }
    let optimizes = unit.optimizes(caller);
    let mut size = caller.instruction_count();
    let mut sizes = rustc_hash::FxHashMap::default();
    let mut inlined = Vec::new();
    // Inlining splits the block, and the part after the call moves: going backwards keeps it short.
    for (call, callee) in calls.into_iter().rev() {
        let measured = sizes
            .entry(callee)
            .or_insert_with(|| callee.can_inline().then(|| callee.instruction_count()));
        let Some(added) = *measured else { continue };
        let is_forced =
            callee.has("alwaysinline") || call.attributes(Slot::Function).has("alwaysinline");
        let is_wanted = is_forced || optimizes && size < HUGE && is_worth_it(call, callee, added);
        if is_wanted && call.inline(optimizes) {
            size += added;
            inlined.push(callee);
        }
    }
    graph::reachable(inlined, |_| None)
}

fn inlinable_callee(call: Call<'_>) -> Option<Function<'_>> {
    let callee = call.called_function().filter(|callee| !callee.is_declaration())?;
    let is_barred = callee.has("noinline") || call.attributes(Slot::Function).has("noinline");
    let fits = callee.value_type() == call.function_type() && callee != call.function();
    (fits && !is_barred && !callee.is_interposable()).then_some(callee)
}

fn is_discardable(function: Function) -> bool {
    function.is_local() || function.linkage() == Linkage::LinkOnceOdr
}

fn is_worth_it(call: Call, callee: Function, size: u32) -> bool {
    let denormals = |function: Function<'_>| {
        let attributes = function.attributes(Slot::Function);
        let mode =
            attributes.string("denormal-fp-math-f32").or(attributes.string("denormal-fp-math"));
        mode.is_some_and(|mode| mode.starts_with(b"preserve-sign"))
    };
    let is_only_call = || is_discardable(callee) && callee.users().nth(1).is_none();
    let takes_slot = || {
        let objects = call
            .arguments()
            .into_iter()
            .filter_map(|argument| argument.underlying_object().as_instruction());
        objects.into_iter().any(|object| object.opcode() == Opcode::Alloca)
    };
    denormals(callee) == denormals(call.function())
        && (size <= SMALL || is_only_call() || size <= SMALL_WITH_SLOT && takes_slot())
}
