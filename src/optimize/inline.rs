//! Inlining. A call on a GPU spills registers and hides address spaces, so nearly all is inlined.

use rustc_hash::FxHashMap;

use super::{Shape, fields, math, passes};
use crate::diagnostic::Result;
use crate::llvm::{Call, Function, Linkage, Opcode, Slot};
use crate::unit::Unit;
use crate::{OptLevel, graph};

/// Instructions in a function that is copied to each of its callers.
const SMALL: u32 = 400;
/// Instructions in all the extra copies of a larger one that is passed a stack slot, which inlining
/// may turn into registers.
const GROWTH_FOR_SLOT: u32 = 4000;
/// A caller of this size takes no more copies, so that call trees cannot explode.
const HUGE: u32 = 100_000;
/// In a chain of functions that are each called once, one of this size waits and goes straight
/// into the top. Otherwise it would be copied and tidied again at every link.
const WORTH_WAITING: u32 = 100;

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
    let mut inliner =
        Inliner { unit, waiting: Some(FxHashMap::default()), sizes: FxHashMap::default() };
    for function in order {
        let has_grown = inliner.fill(function);
        if math::is_waiting(function) && !has_grown {
            continue;
        }
        if unit.optimizes(function) {
            fields::load_whole_slots(&unit.builder(), function);
        }
        let is_raw = unit.options.opt_level == OptLevel::O1 || Shape(function).is_raw();
        super::run(unit, function, if is_raw { passes::TIDY } else { passes::LIGHT_TIDY })?;
    }
    Ok(())
}

/// Inlines the calls in `caller` that are worth it, and returns whether there were any. No function
/// is erased.
pub fn into<'c>(unit: &Unit<'_, 'c>, caller: Function<'c>) -> bool {
    Inliner { unit, waiting: None, sizes: FxHashMap::default() }.fill(caller)
}

struct Inliner<'u, 'a, 'c> {
    unit: &'u Unit<'a, 'c>,
    /// In a pass over the whole module, each function's callees that wait to be inlined with it.
    waiting: Option<FxHashMap<Function<'c>, Vec<Function<'c>>>>,
    /// `None` for a function that cannot be inlined.
    sizes: FxHashMap<Function<'c>, Option<u32>>,
}

impl<'c> Inliner<'_, '_, 'c> {
    fn size(&mut self, function: Function<'c>) -> Option<u32> {
        *self
            .sizes
            .entry(function)
            .or_insert_with(|| function.can_inline().then(|| function.instruction_count()))
    }

    fn fill(&mut self, caller: Function<'c>) -> bool {
        let mut calls: Vec<_> =
            caller.calls().filter(|&call| inlinable_callee(call).is_some()).collect();
        if calls.is_empty() {
            return false;
        }
        let optimizes = self.unit.optimizes(caller);
        let is_link = self.waiting.is_some() && optimizes && self.moves_into_its_caller(caller);
        let (mut size, mut has_inlined) = (caller.instruction_count(), false);
        // Inlining splits the block, and what follows the call moves: going backwards keeps it short.
        while let Some(call) = calls.pop() {
            let Some((callee, added)) =
                inlinable_callee(call).and_then(|callee| Some((callee, self.size(callee)?)))
            else {
                continue;
            };
            if self.waiting.is_some() && optimizes && math::can_wait(call) {
                continue;
            }
            let is_forced =
                callee.has("alwaysinline") || call.attributes(Slot::Function).has("alwaysinline");
            let is_only_call = is_called_once(callee);
            let is_wanted = is_forced
                || optimizes
                    && same_denormals(call, callee)
                    && (is_only_call || is_worth_copying(call, callee, added));
            if !is_wanted || size + added > HUGE && !is_only_call {
                continue;
            }
            if let Some(waiting) = &mut self.waiting
                && is_link
                && is_only_call
                && (added >= WORTH_WAITING || waiting.contains_key(&callee))
            {
                waiting.entry(caller).or_default().push(callee);
            } else if call.inline(optimizes) {
                (size, has_inlined) = (size + added, true);
                if let Some(waiting) = self.waiting.as_mut().filter(|_| is_only_call) {
                    // Its calls would otherwise count as uses of other functions.
                    let next = waiting.remove(&callee).unwrap_or_default();
                    self.sizes.remove(&callee);
                    callee.erase();
                    calls.extend(next.into_iter().flat_map(Function::call_sites));
                }
            }
        }
        has_inlined
    }

    fn moves_into_its_caller(&self, function: Function<'c>) -> bool {
        let call =
            function.users().find_map(|user| user.as_call()).filter(|_| is_called_once(function));
        call.is_some_and(|call| {
            inlinable_callee(call) == Some(function)
                && self.unit.optimizes(call.function())
                && same_denormals(call, function)
                && function.can_inline()
        })
    }
}

pub fn inlinable_callee(call: Call<'_>) -> Option<Function<'_>> {
    let callee = call.called_function().filter(|callee| !callee.is_declaration())?;
    let is_barred = callee.has("noinline") || call.attributes(Slot::Function).has("noinline");
    let fits = callee.value_type() == call.function_type() && callee != call.function();
    (fits && !is_barred && !callee.is_interposable()).then_some(callee)
}

fn is_called_once(function: Function) -> bool {
    (function.is_local() || function.linkage() == Linkage::LinkOnceOdr)
        && function.users().nth(1).is_none()
}

fn same_denormals(call: Call, callee: Function) -> bool {
    let flushes = |function: Function<'_>| {
        let attributes = function.attributes(Slot::Function);
        let mode =
            attributes.string("denormal-fp-math-f32").or(attributes.string("denormal-fp-math"));
        mode.is_some_and(|mode| mode.starts_with(b"preserve-sign"))
    };
    flushes(callee) == flushes(call.function())
}

fn is_worth_copying(call: Call, callee: Function, size: u32) -> bool {
    let is_affordable = || callee.users().nth((GROWTH_FOR_SLOT / size) as usize + 1).is_none();
    let mut objects = call
        .arguments()
        .into_iter()
        .filter_map(|argument| argument.underlying_object().as_instruction());
    size <= SMALL || is_affordable() && objects.any(|object| object.opcode() == Opcode::Alloca)
}
