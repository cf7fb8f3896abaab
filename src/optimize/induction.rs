//! Gives an address that moves by the same amount in each round of a loop a pointer of its own.
//!
//! This is the part of LLVM's `loop-reduce` that suits a GPU, and needs no scalar evolution. It
//! leaves 32-bit counters alone: the hardware scales and adds one in a single instruction.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Block, Builder, Function, Instruction, Loop, Opcode, TypeKind, Value};

/// Each pointer holds two registers for the whole loop.
const MOST_POINTERS: usize = 4;
/// Of the arithmetic that is followed from an address to a counter.
const MOST_DEPTH: u32 = 6;

pub fn reduce<'c>(builder: &Builder<'_, 'c>, function: Function<'c>) {
    let loops = function.loops(false);
    let headers: FxHashSet<_> = loops.iter().map(|found| found.blocks[0]).collect();
    let is_innermost = |found: &&Loop| !found.blocks[1..].iter().any(|it| headers.contains(it));
    for found in loops.iter().filter(is_innermost) {
        let Some(rounds) = Rounds::of(builder, found) else { continue };
        let addresses: Vec<_> = found.instructions().filter(|&at| rounds.is_worth_it(at)).collect();
        if addresses.len() <= MOST_POINTERS {
            addresses.into_iter().for_each(|address| rounds.give_pointer(address));
        }
    }
}

/// A value that is `start` in the first round, and grows by `step` in each.
#[derive(Clone, Copy)]
struct Line<'c> {
    start: Value<'c>,
    step: Value<'c>,
}

struct Rounds<'b, 'c> {
    b: &'b Builder<'b, 'c>,
    blocks: FxHashSet<Block<'c>>,
    header: Block<'c>,
    /// The branches that enter the loop, and that repeat it.
    entry: Instruction<'c>,
    latch: Instruction<'c>,
    counters: FxHashMap<Value<'c>, Line<'c>>,
}

impl<'b, 'c> Rounds<'b, 'c> {
    fn of(b: &'b Builder<'b, 'c>, found: &Loop<'c>) -> Option<Self> {
        let (header, latch) = (found.blocks[0], found.latch?);
        let first = header.phis().next().filter(|phi| phi.operand_count() == 2)?;
        let (_, before) = first.incoming().find(|&(_, from)| from != latch.block())?;
        let (blocks, entry) = (found.blocks.iter().copied().collect(), before.terminator());
        let mut rounds = Self { b, blocks, header, entry, latch, counters: FxHashMap::default() };
        let counter = |phi: Instruction<'c>| {
            let from = |block| Some(phi.incoming().find(|&(_, from)| from == block)?.0);
            let next = from(latch.block())?.as_instruction()?;
            let counts = next.opcode() == Opcode::Add && next.operand(0) == phi.value();
            let step = counts.then(|| next.operand(1)).filter(|&step| rounds.is_fixed(step))?;
            Some((phi.value(), Line { start: from(before)?, step }))
        };
        rounds.counters = header
            .phis()
            .filter(|phi| phi.ty().int_bits() == Some(64))
            .filter_map(counter)
            .collect();
        Some(rounds).filter(|rounds| !rounds.counters.is_empty())
    }

    fn is_fixed(&self, value: Value<'c>) -> bool {
        value.as_instruction().is_none_or(|at| !self.blocks.contains(&at.block()))
    }

    /// Whether `at` is an address that takes more than one addition, and only leads to accesses or
    /// to constant offsets.
    fn is_worth_it(&self, at: Instruction<'c>) -> bool {
        let is_indexed = |at: Instruction| {
            at.opcode() == Opcode::GetElementPtr && !at.operands().skip(1).all(Value::is_constant)
        };
        let is_address = |user: Value| {
            user.as_instruction().is_some_and(|it| it.opcode() == Opcode::GetElementPtr)
        };
        let leads_to_more = |user: Instruction| {
            is_indexed(user) || is_address(user.value()) && user.users().any(is_address)
        };
        is_indexed(at)
            && !at.users().filter_map(Value::as_instruction).any(leads_to_more)
            && self.is_linear(at.value(), MOST_DEPTH)
            && (self.b.module.layout().size(at.indexed_type()) > 1
                || at.operands().any(|it| !self.is_fixed(it) && !self.counters.contains_key(&it)))
    }

    /// All is done in 64 bits, where overflow changes nothing.
    fn is_linear(&self, value: Value<'c>, depth: u32) -> bool {
        let ty = value.ty();
        let bytes = |space| self.b.module.layout().pointer_size(space);
        if ty.int_bits() != Some(64)
            && (!ty.is(TypeKind::Pointer) || ty.address_space().map(bytes) != Some(8))
        {
            return false;
        }
        if self.is_fixed(value) || self.counters.contains_key(&value) {
            return true;
        }
        let at = value.as_instruction().expect("not fixed");
        let keeps_lines = match at.opcode() {
            Opcode::Add | Opcode::Sub => true,
            Opcode::Mul => at.operands().any(|factor| self.is_fixed(factor)),
            Opcode::Shl => self.is_fixed(at.operand(1)),
            Opcode::GetElementPtr => self.strides(at).is_some(),
            _ => false,
        };
        keeps_lines && depth > 0 && at.operands().all(|it| self.is_linear(it, depth - 1))
    }

    /// The bytes that each index counts, unless one picks a field or a lane.
    fn strides(&self, address: Instruction<'c>) -> Option<Vec<i64>> {
        let outer = Some(address.indexed_type()).filter(|ty| !ty.is(TypeKind::ScalableVector));
        let types = std::iter::successors(outer, |ty| ty.is(TypeKind::Array).then(|| ty.member(0)));
        let count = address.operand_count() as usize - 1;
        let strides = types.take(count).map(|ty| self.b.module.layout().size(ty) as i64);
        Some(strides.collect::<Vec<_>>()).filter(|strides| strides.len() == count)
    }

    /// Builds its start and step, for a value that [is linear](Self::is_linear).
    fn line(&self, value: Value<'c>) -> Line<'c> {
        let b = self.b;
        if self.is_fixed(value) {
            return Line { start: value, step: b.i64(0) };
        }
        if let Some(&counter) = self.counters.get(&value) {
            return counter;
        }
        let at = value.as_instruction().expect("not fixed");
        let lines: Vec<_> = at.operands().map(|operand| self.line(operand)).collect();
        let opcode = at.opcode();
        if opcode == Opcode::GetElementPtr {
            let indices = lines[1..].iter().zip(self.strides(at).expect("linear"));
            return indices.fold(lines[0], |line, (index, stride)| Line {
                start: b.offset(line.start, b.binary(Opcode::Mul, index.start, b.i64(stride))),
                step: b.add(line.step, b.binary(Opcode::Mul, index.step, b.i64(stride))),
            });
        }
        let (left, right) = (lines[0], lines[1]);
        let step = match opcode {
            Opcode::Add | Opcode::Sub => b.binary(opcode, left.step, right.step),
            _ if self.is_fixed(at.operand(1)) => b.binary(opcode, left.step, right.start),
            _ => b.binary(opcode, left.start, right.step),
        };
        Line { start: b.binary(opcode, left.start, right.start), step }
    }

    fn give_pointer(&self, address: Instruction<'c>) {
        self.b.before(self.entry);
        let Line { start, step } = self.line(address.value());
        let pointer = self.b.before(self.header.first().expect("a phi")).phi(address.ty());
        pointer.add_incoming(start, self.entry.block());
        let next = self.b.before(self.latch).offset(pointer.value(), step);
        pointer.add_incoming(next, self.latch.block());
        address.replace_uses(pointer.value());
        self.erase_with_operands(address);
    }

    fn erase_with_operands(&self, unused: Instruction<'c>) {
        let mut operands: Vec<_> = unused.operands().collect();
        unused.erase();
        while let Some(operand) = operands.pop() {
            let is_counter = self.counters.contains_key(&operand);
            if !operand.is_used() && !is_counter && !self.is_fixed(operand) {
                let operand = operand.as_instruction().expect("not fixed");
                operands.retain(|&other| other != operand.value());
                operands.extend(operand.operands());
                operand.erase();
            }
        }
    }
}
