//! Says what the optimiser left undone: arrays in local memory, and loops that were to be unrolled.

use crate::diagnostic::{Diagnostic, Kind, quoted};
use crate::graph;
use crate::llvm::{Call, Function, Instruction, Loop, Opcode, Slot, Value};
use crate::unit::Unit;

/// Marks the loops that are to be unrolled fully. LLVM drops its own hint after a partial unroll.
const FULLY: &str = "llptx.unroll.fully";
/// A loop that still has this was not unrolled by its factor.
const BY_FACTOR: &str = "llvm.loop.unroll.count";

fn is_wanted(unit: &Unit) -> bool {
    unit.options.remarks && unit.report.tracks_places()
}

/// Comes before optimisation.
pub fn note_requests(unit: &Unit) {
    for function in unit.module.definitions().take_while(|_| is_wanted(unit)) {
        function.mark_loops("llvm.loop.unroll.full", FULLY);
        function.mark_loops("llvm.loop.unroll.enable", FULLY);
    }
}

pub fn collect(unit: &Unit) {
    for function in unit.module.definitions().take_while(|_| is_wanted(unit)) {
        let remark = |at, what: String, why: String| {
            let message = format!("{what} in {}: {why}", quoted(&function.name()));
            unit.report.at_instruction(at, Diagnostic::new(Kind::Remark, message));
        };
        for slot in function.instructions().filter(|slot| slot.opcode() == Opcode::Alloca) {
            let what = match slot.operand(0).as_int() {
                Some(count) => {
                    let bytes = unit.module.layout().size(slot.allocated_type());
                    format!("an array of {} bytes", bytes.saturating_mul(count.cast_unsigned()))
                }
                None => "an array".into(),
            };
            let (at, why) = why_in_memory(unit, slot);
            remark(at, format!("{what} stays in local memory"), why);
        }
        for (hint, how) in [(FULLY, "fully unrolled"), (BY_FACTOR, "unrolled")] {
            // A factor of 1 asks for no unrolling.
            let is_request = |found: &Loop| hint == FULLY || !found.forbids_unrolling;
            for found in function.loops_with_hint(hint).into_iter().filter(is_request) {
                let why = why_rolled(unit, function, &found).into();
                remark(
                    found.latch.unwrap_or(found.blocks[0].terminator()),
                    format!("a loop was not {how} as requested"),
                    why,
                );
            }
        }
    }
}

const UNOPTIMIZED: &str = "the function is not optimised";

/// The instruction that is to blame, and the reason.
fn why_in_memory<'c>(unit: &Unit<'_, 'c>, slot: Instruction<'c>) -> (Instruction<'c>, String) {
    if !unit.optimizes(slot.function()) {
        return (slot, UNOPTIMIZED.into());
    }
    if slot.operand(0).as_int().is_none() {
        return (slot, "its size is known only at run time".into());
    }
    let users = |pointer: Value<'c>| {
        let mut users: Vec<_> = pointer.users().filter_map(Value::as_instruction).collect();
        users.reverse();
        users
    };
    let pointers = graph::reachable([slot.value()], |pointer| {
        let is_derived = |user: &Instruction| {
            matches!(user.opcode(), Opcode::GetElementPtr | Opcode::AddrSpaceCast)
        };
        users(pointer).into_iter().filter(is_derived).map(|user| user.value())
    });
    let blamed = pointers.into_iter().find_map(|pointer| {
        users(pointer).into_iter().find_map(|user| Some((user, obstacle(pointer, user)?)))
    });
    blamed.unwrap_or_else(|| {
        (slot, "it is too large or too irregular to split into registers".into())
    })
}

fn obstacle<'c>(pointer: Value<'c>, user: Instruction<'c>) -> Option<String> {
    let why = match user.opcode() {
        Opcode::GetElementPtr if user.operands().skip(1).any(|index| !index.is_constant()) => {
            "it is indexed by a value known only at run time"
        }
        Opcode::Store if user.operand(0) == pointer => "its address is stored",
        Opcode::Load | Opcode::Store if user.is_volatile() => "it is accessed as volatile",
        Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Load | Opcode::Store => {
            return None;
        }
        Opcode::Phi | Opcode::Select => "a pointer into it is chosen or advanced at run time",
        Opcode::Call => match user.as_call()?.called_function() {
            Some(callee) if callee.name().starts_with("llvm.lifetime.") => return None,
            Some(callee) => {
                return Some(format!("its address is passed to {}", quoted(&callee.name())));
            }
            None => "its address is passed to inline assembly or an indirect call",
        },
        _ => "its address is used as a value",
    };
    Some(why.into())
}

fn why_rolled(unit: &Unit, function: Function, found: &Loop) -> &'static str {
    let is_convergent = |call: Call| {
        call.attributes(Slot::Function).has("convergent")
            || call.called_function().is_some_and(|callee| callee.has("convergent"))
    };
    match found.trips.unwrap_or(0) {
        _ if !unit.optimizes(function) => UNOPTIMIZED,
        0 if found.instructions().filter_map(|at| at.as_call()).any(is_convergent) => {
            "its trip count is known only at run time, and it has a barrier or a warp operation"
        }
        0 => "its trip count is known only at run time",
        _ => "its copies would be over the size limit of this optimisation level",
    }
}
