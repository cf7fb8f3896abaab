//! Control flow that GPUs lack: unwinding, and jumps to computed addresses.

use crate::diagnostic::Result;
use crate::llvm::{Block, Function, Opcode};
use crate::unit::Unit;

pub fn simplify(unit: &Unit) -> Result {
    for function in unit.module.definitions() {
        if function.has_personality() {
            drop_unwinding(unit, function);
        }
        number_labels(unit, function);
    }
    Ok(())
}

/// Nothing can throw: the functions that would start an exception are undefined.
fn drop_unwinding<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) {
    let builder = unit.builder();
    for end in function.blocks().map(Block::terminator) {
        match end.opcode() {
            Opcode::Invoke => end.invoke_to_call(),
            Opcode::Resume => {
                builder.before(end).intrinsic("llvm.trap", &[], &[]);
                builder.unreachable();
                end.erase();
            }
            _ => {}
        }
    }
    function.remove_unreachable_blocks();
    function.clear_personality();
}

/// A label's address becomes a small number, and `indirectbr` a switch over the numbers.
fn number_labels<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) {
    let labels: rustc_hash::FxHashMap<_, _> =
        function.blocks().filter(|block| block.is_address_taken()).zip(1..).collect();
    let ends = function.blocks().map(Block::terminator);
    let jumps: Vec<_> = ends.filter(|end| end.opcode() == Opcode::IndirectBr).collect();
    if labels.is_empty() && jumps.is_empty() {
        return;
    }
    let builder = unit.builder();
    for block in function.blocks().filter(|block| block.is_address_taken()) {
        block.replace_address(builder.i64(labels[&block]).constant_pointer(function.ty()));
    }
    let mut spare_numbers = labels.len() as i64 + 1..;
    for jump in jumps {
        let number =
            builder.before(jump).cast(Opcode::PtrToInt, jump.operand(0), builder.types.int(64));
        // Each edge stays, even a repeated one, since the phis count them.
        let mut seen = rustc_hash::FxHashSet::default();
        let case = |block| {
            let label = labels.get(&block).copied().filter(|_| seen.insert(block));
            (builder.i64(label.or_else(|| spare_numbers.next()).expect("endless")), block)
        };
        match jump.successors().map(case).collect::<Vec<_>>().split_last() {
            Some(((_, last), rest)) => builder.switch(number, *last, rest),
            None => builder.unreachable(),
        }
        jump.erase();
    }
}
