//! What a read-modify-write stores, as ordinary instructions.

use crate::legalize::Rewriter;
use crate::llvm::{Instruction, Opcode, Predicate, RmwOp, Value};

/// The value that an `atomicrmw` or `cmpxchg` leaves in memory that held `old`.
pub fn apply<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>, old: Value<'c>) -> Value<'c> {
    let operand = instruction.operand(1);
    if instruction.opcode() == Opcode::CmpXchg {
        return b.select(b.compare(Predicate::Eq, old, operand), instruction.operand(2), old);
    }
    let call = |name| b.apply(name, &[old, operand]);
    let binary = |opcode| b.binary(opcode, old, operand);
    let is_at_least = || b.compare(Predicate::Uge, old, operand);
    match instruction.rmw_op() {
        RmwOp::Xchg => operand,
        RmwOp::Add => binary(Opcode::Add),
        RmwOp::Sub => binary(Opcode::Sub),
        RmwOp::And => binary(Opcode::And),
        RmwOp::Nand => b.not(binary(Opcode::And)),
        RmwOp::Or => binary(Opcode::Or),
        RmwOp::Xor => binary(Opcode::Xor),
        RmwOp::FAdd => binary(Opcode::FAdd),
        RmwOp::FSub => binary(Opcode::FSub),
        RmwOp::Max => call("llvm.smax"),
        RmwOp::Min => call("llvm.smin"),
        RmwOp::UMax => call("llvm.umax"),
        RmwOp::UMin => call("llvm.umin"),
        RmwOp::FMax => call("llvm.maxnum"),
        RmwOp::FMin => call("llvm.minnum"),
        RmwOp::FMaximum => call("llvm.maximum"),
        RmwOp::FMinimum => call("llvm.minimum"),
        RmwOp::SubSat => call("llvm.usub.sat"),
        RmwOp::SubCond => b.select(is_at_least(), binary(Opcode::Sub), old),
        RmwOp::IncWrap => b.select(is_at_least(), old.ty().zero(), b.add(old, old.ty().int(1))),
        RmwOp::DecWrap => {
            // Zero less one wraps to the largest value, so one test covers both cases.
            let less = b.sub(old, old.ty().int(1));
            b.select(b.compare(Predicate::Uge, less, operand), operand, less)
        }
    }
}
