//! Orders a function's blocks so that the usual path falls through, and each loop is in one piece.

use rustc_hash::FxHashMap;

use crate::graph;
use crate::llvm::{Block, Builder, Call, Function, Instruction, Opcode};

pub fn order_blocks(function: Function) {
    let entry = function.entry().expect("a body");
    if entry.next().is_none() {
        return;
    }
    let mut depths = FxHashMap::<Block, i32>::default();
    for block in function.loops(false).into_iter().flat_map(|found| found.blocks) {
        *depths.entry(block).or_default() += 1;
    }
    let is_dead_end = |block: Block| block.terminator().opcode() == Opcode::Unreachable;
    // The successor that is visited last comes next in the reversed order.
    let (mut order, _) = graph::post_order([entry], |block| {
        let mut successors: Vec<_> = block.terminator().successors().collect();
        successors.reverse();
        successors
            .sort_by_key(|&next| (!is_dead_end(next), depths.get(&next).copied().unwrap_or(0)));
        successors
    });
    order.reverse();
    order[1..].sort_by_key(|&block| is_dead_end(block));
    for pair in order.windows(2) {
        pair[1].move_after(pair[0]);
    }
}

/// LLVM follows every chain of integer operations in a block six deep, from each of its links. In
/// hash functions that is most of the compile, and cutting the block cuts the chains.
pub fn cut_long_chains<'c>(builder: &Builder<'_, 'c>, function: Function<'c>) {
    const LONG_BLOCK: usize = 400;
    const PIECE: usize = 16;
    let mixes_bits = |at: &Instruction| match at.opcode() {
        Opcode::Add | Opcode::Xor | Opcode::And | Opcode::Or | Opcode::Shl | Opcode::LShr => true,
        _ => {
            at.as_call().and_then(Call::intrinsic).is_some_and(|name| name.starts_with("llvm.fsh"))
        }
    };
    for block in function.blocks().filter(|block| block.instructions().nth(LONG_BLOCK).is_some()) {
        let instructions: Vec<_> = block.instructions().collect();
        let runs = instructions.split(|at| !mixes_bits(at));
        let cuts: Vec<_> = runs.flat_map(|run| run.iter().step_by(PIECE).skip(1)).collect();
        // From the end, so that each instruction moves once.
        for cut in cuts.into_iter().rev() {
            let tail = cut.split_block();
            builder.at_end(block).jump(tail);
        }
    }
}
