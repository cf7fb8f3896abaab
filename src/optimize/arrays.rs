//! Unrolls loops where that turns a stack array into registers. LLVM's cost model sees only the
//! growth of the code, and not that local memory is as slow as global memory.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph;
use crate::llvm::{Block, Function, Instruction, Loop, Opcode, Value};
use crate::unit::Unit;

/// A larger array would not fit in a thread's 255 registers.
const MOST_BYTES: u64 = 768;
/// The instructions that unrolling for one array may add.
const MOST_GROWTH: u64 = 12_000;

/// Asks for the loops to be unrolled, and returns whether there are any.
pub fn mark_loops<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) -> bool {
    let entry = function.entry().expect("a body").instructions();
    let slots = entry.filter(|slot| {
        slot.opcode() == Opcode::Alloca
            && unit.module.layout().size(slot.allocated_type()) <= MOST_BYTES
    });
    let arrays: Vec<_> =
        slots.filter_map(counters_of).filter(|counters| !counters.is_empty()).collect();
    if arrays.is_empty() {
        return false;
    }
    let loops = function.loops(true);
    let by_header: FxHashMap<_, _> = loops.iter().map(|found| (found.blocks[0], found)).collect();
    let mut has_marked = false;
    for headers in arrays {
        let chosen = headers.iter().map(|header| {
            by_header
                .get(header)
                .copied()
                .filter(|found| found.trips.is_some() && !found.forbids_unrolling)
        });
        let Some(chosen) =
            chosen.collect::<Option<Vec<_>>>().filter(|chosen| growth(chosen) <= MOST_GROWTH)
        else {
            continue;
        };
        for latch in chosen.iter().filter_map(|found| found.latch) {
            latch.set_loop_hint("llvm.loop.unroll.full");
            has_marked = true;
        }
    }
    has_marked
}

fn growth(loops: &[&Loop]) -> u64 {
    let mut copies = FxHashMap::<Block, u64>::default();
    for found in loops {
        for &block in &found.blocks {
            let count = copies.entry(block).or_insert(1);
            *count = count.saturating_mul(found.trips.unwrap_or(1).into());
        }
    }
    copies
        .into_iter()
        .map(|(block, count)| (count - 1).saturating_mul(block.instructions().count() as u64))
        .fold(0, u64::saturating_add)
}

/// The blocks whose phis decide where a slot is accessed. `None` if something else does too, or if
/// its address escapes.
fn counters_of(slot: Instruction<'_>) -> Option<FxHashSet<Block<'_>>> {
    let opcode = |value: Value| value.as_instruction().map(Instruction::opcode);
    let is_address =
        |value: &Value| matches!(opcode(*value), Some(Opcode::GetElementPtr | Opcode::Phi));
    let addresses = graph::reachable([slot.value()], |address| address.users().filter(is_address));
    let mut inputs = addresses.clone();
    for &address in &addresses {
        for user in address.users().filter_map(Value::as_instruction) {
            match (user.opcode(), user.as_call().and_then(|call| call.intrinsic())) {
                (Opcode::GetElementPtr | Opcode::Phi | Opcode::Load | Opcode::ICmp, _) => {}
                (Opcode::Store, _) if user.operand(0) != address => {}
                (_, Some(name)) if name.starts_with("llvm.lifetime.") => {}
                (_, Some(name)) if name.starts_with("llvm.mem") => inputs.push(user.operand(2)),
                _ => return None,
            }
        }
    }
    let inputs = graph::reachable(inputs, |value| {
        let is_computed =
            !matches!(opcode(value), None | Some(Opcode::Alloca | Opcode::Load | Opcode::Call));
        is_computed.then(|| value.operands()).into_iter().flatten()
    });
    let mut blocks = FxHashSet::default();
    for input in inputs.into_iter().filter(|input| !input.is_constant()) {
        let input = input.as_instruction()?;
        match input.opcode() {
            Opcode::Phi => drop(blocks.insert(input.block())),
            Opcode::Load | Opcode::Call => return None,
            _ => {}
        }
    }
    Some(blocks)
}
