//! Which symbols refer to which. Nothing here recurses, since chains can be very long.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Function, Global, Instruction, Value};

/// All that `next` leads to from `roots`, these included, each once and nearest first.
pub fn reachable<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    roots: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    let mut found: Vec<T> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
    let mut visited = 0;
    while let Some(&item) = found.get(visited) {
        found.extend(next(item).into_iter().filter(|&item| seen.insert(item)));
        visited += 1;
    }
    found
}

/// Orders all that `next` leads to so that each item follows those that it leads to. That cannot
/// hold in a cycle: the set names an item of each cycle that is reached before its turn.
pub fn post_order<T: Copy + Eq + Hash>(
    roots: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> Vec<T>,
) -> (Vec<T>, FxHashSet<T>) {
    let (mut order, mut cycle_heads) = (Vec::new(), FxHashSet::default());
    let mut finished = FxHashMap::default();
    let mut stack = vec![(None, roots.into_iter().collect::<Vec<_>>().into_iter())];
    while let Some((item, rest)) = stack.last_mut() {
        match rest.next().map(|child| (child, finished.get(&child).copied())) {
            Some((child, None)) => {
                finished.insert(child, false);
                stack.push((Some(child), next(child).into_iter()));
            }
            Some((child, Some(false))) => drop(cycle_heads.insert(child)),
            Some(_) => {}
            None => {
                order.extend(*item);
                finished.extend(item.map(|item| (item, true)));
                stack.pop();
            }
        }
    }
    (order, cycle_heads)
}

fn is_anonymous_constant(value: Value) -> bool {
    value.is_constant() && value.as_global().is_none()
}

/// The symbols that a function's body or a variable's initialiser mentions.
pub fn references(symbol: Global<'_>) -> Vec<Global<'_>> {
    let mut mentioned: Vec<_> = symbol.operands().collect();
    for instruction in symbol.as_function().into_iter().flat_map(Function::instructions) {
        mentioned.extend(instruction.operands().filter(|operand| operand.is_constant()));
    }
    let parts = reachable(mentioned, |value| {
        is_anonymous_constant(value).then(|| value.operands()).into_iter().flatten()
    });
    parts.into_iter().filter_map(Value::as_global).collect()
}

/// The instructions and symbols that use `symbol`, directly or inside constants.
pub fn users(symbol: Global<'_>) -> Vec<Value<'_>> {
    let mut all = reachable(symbol.users(), |value| {
        is_anonymous_constant(value).then(|| value.users()).into_iter().flatten()
    });
    all.retain(|&user| !is_anonymous_constant(user));
    all
}

/// The symbols whose body or initialiser mentions `symbol`.
pub fn referrers(symbol: Global<'_>) -> impl Iterator<Item = Global<'_>> {
    users(symbol).into_iter().filter_map(|user| {
        user.as_instruction().map(|at| at.function().global()).or(user.as_global())
    })
}

/// The kernels that can reach `symbol`.
pub fn kernels_using(symbol: Global<'_>) -> Vec<Function<'_>> {
    let is_kernel = |symbol: Global| symbol.as_function().is_some_and(Function::is_kernel);
    let mut found =
        reachable([symbol], |at| (!is_kernel(at)).then(|| referrers(at)).into_iter().flatten());
    found.retain(|&symbol| is_kernel(symbol));
    found.into_iter().filter_map(|kernel| kernel.as_function()).collect()
}

/// The earliest instruction to use `symbol`; LLVM lists uses from the latest on.
pub fn first_use(symbol: Global<'_>) -> Option<Instruction<'_>> {
    users(symbol).into_iter().rev().find_map(Value::as_instruction)
}

/// A shortest chain of calls between `function` and a kernel, innermost first.
pub fn calls_up_to_kernel(function: Function<'_>) -> Vec<Instruction<'_>> {
    let mut leads_to: FxHashMap<Function, _> = FxHashMap::from_iter([(function, None)]);
    let mut queue = VecDeque::from([function]);
    while let Some(callee) = queue.pop_front() {
        if callee.is_kernel() {
            let steps = std::iter::successors(leads_to[&callee], |(_, inner)| leads_to[inner]);
            let mut calls: Vec<_> = steps.map(|(call, _)| call).collect();
            calls.reverse();
            return calls;
        }
        for call in users(callee.global()).into_iter().rev().filter_map(Value::as_instruction) {
            leads_to.entry(call.function()).or_insert_with(|| {
                queue.push_back(call.function());
                Some((call, callee))
            });
        }
    }
    Vec::new()
}
