//! Runs instruction rewrites over a function, and has the tools that they share.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::llvm::{Builder, Function, Instruction, Layout, Opcode, Type, TypeKind, Value};
use crate::unit::Unit;

pub enum Outcome<'c> {
    /// The instruction is erased, and its uses get this value.
    Replace(Value<'c>),
    Erase,
    /// An error, unless the instruction proves dead.
    Refuse(Box<Diagnostic>),
}

impl<'c> From<Value<'c>> for Outcome<'c> {
    fn from(value: Value<'c>) -> Self {
        Self::Replace(value)
    }
}

impl From<Diagnostic> for Outcome<'_> {
    fn from(error: Diagnostic) -> Self {
        Self::Refuse(Box::new(error))
    }
}

/// Returns `None` to keep the instruction. Otherwise it builds, after [`Rewriter::at`], what takes
/// its place; that is rewritten in turn, so it must be simpler.
pub type Rewrite = for<'c> fn(&Rewriter<'_, 'c>, Instruction<'c>) -> Option<Outcome<'c>>;

pub struct Rewriter<'a, 'c> {
    pub unit: &'a Unit<'a, 'c>,
    builder: Builder<'a, 'c>,
    called_library: Cell<bool>,
    /// Stack slots that each stand for one large value, with its type.
    pub value_slots: RefCell<FxHashMap<Value<'c>, Type<'c>>>,
    /// Whether a kernel, or with `None` any function, has stack slots, once that has been asked.
    pub has_stack: RefCell<FxHashMap<Option<Function<'c>>, bool>>,
}

impl<'a, 'c> Deref for Rewriter<'a, 'c> {
    type Target = Builder<'a, 'c>;

    fn deref(&self) -> &Builder<'a, 'c> {
        &self.builder
    }
}

impl<'a, 'c> Rewriter<'a, 'c> {
    pub fn new(unit: &'a Unit<'a, 'c>) -> Self {
        Self {
            unit,
            builder: unit.builder(),
            called_library: Cell::new(false),
            value_slots: RefCell::default(),
            has_stack: RefCell::default(),
        }
    }

    /// Returns whether any instruction was replaced.
    pub fn run(&self, function: Function<'c>, rewrites: fn(Opcode) -> &'static [Rewrite]) -> bool {
        let mut has_changed = false;
        let mut next_block = function.entry();
        while let Some(block) = next_block {
            let mut next = block.first();
            while let Some(instruction) = next {
                let candidates = rewrites(instruction.opcode());
                let previous = if candidates.is_empty() { None } else { instruction.previous() };
                let Some(outcome) =
                    candidates.iter().find_map(|rewrite| rewrite(self, instruction))
                else {
                    next = instruction.next();
                    continue;
                };
                match outcome {
                    Outcome::Replace(value) => instruction.replace(value),
                    Outcome::Erase => instruction.erase(),
                    Outcome::Refuse(error) => self.unit.refuse(instruction, *error),
                }
                has_changed = true;
                next = previous.map_or(block.first(), Instruction::next);
            }
            next_block = block.next();
        }
        has_changed
    }

    /// Builds before `instruction`.
    pub fn at(&self, instruction: Instruction<'c>) -> &Self {
        self.before(instruction);
        self
    }

    pub fn layout(&self) -> Layout<'a> {
        self.unit.module.layout()
    }

    /// Calls a function of libdevice or of llptx's runtime, which is imported afterwards.
    pub fn library(&self, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        self.called_library.set(true);
        self.call(name, result, arguments)
    }

    pub fn called_library(&self) -> bool {
        self.called_library.get()
    }

    /// Replaces an operation that works lane by lane. `scalar` gets one lane of each operand, and
    /// the type of one lane of the result, which may be a struct of vectors.
    pub fn per_lane(
        &self,
        instruction: Instruction<'c>,
        scalar: impl Fn(&[Value<'c>], Type<'c>) -> Value<'c>,
    ) -> Outcome<'c> {
        self.at(instruction);
        let operands = instruction
            .as_call()
            .map_or_else(|| instruction.operands().collect(), |call| call.arguments());
        let ty = instruction.ty();
        let Some(count) = operands[0].ty().lanes() else {
            return scalar(&operands, ty).into();
        };
        let fields: Vec<_> = (0..ty.member_count())
            .take_while(|_| ty.is(TypeKind::Struct))
            .map(|index| ty.member(index).scalar())
            .collect();
        let lane_type = if fields.is_empty() { ty.scalar() } else { self.types.structure(&fields) };
        let lane = |index: u32| {
            let pick = |&value: &Value<'c>| {
                value.ty().lanes().map_or(value, |_| self.lane(value, self.i32(index.into())))
            };
            scalar(&operands.iter().map(pick).collect::<Vec<_>>(), lane_type)
        };
        let lanes: Vec<_> = (0..count).map(lane).collect();
        if fields.is_empty() {
            return self.vector(&lanes).into();
        }
        let field = |index| {
            self.vector(&lanes.iter().map(|&lane| self.field(lane, index)).collect::<Vec<_>>())
        };
        self.aggregate(ty, &(0..fields.len() as u32).map(field).collect::<Vec<_>>()).into()
    }

    /// Builds a loop before `next`, which runs at least once. `body` gets a value that starts as
    /// `initial`; it returns that value for the next round, and whether there is one.
    pub fn repeat(
        &self,
        next: Instruction<'c>,
        initial: Value<'c>,
        body: impl FnOnce(Value<'c>) -> (Value<'c>, Value<'c>),
    ) {
        let head = next.block();
        let tail = next.split_block();
        let round = tail.insert_before();
        self.at_end(head).jump(round);
        let carried = self.at_end(round).phi(initial.ty());
        let (following, again) = body(carried.value());
        self.branch(again, round, tail);
        round.terminator().set_loop_hint("llvm.loop.unroll.disable");
        carried.add_incoming(initial, head);
        carried.add_incoming(following, round);
        self.at(next);
    }

    /// Builds a two-way choice before `next`. Each arm builds before the instruction that it is
    /// given, and returns its result; those of type `void` are dropped.
    pub fn choose(
        &self,
        next: Instruction<'c>,
        test: Value<'c>,
        arm: impl Fn(bool, Instruction<'c>) -> Value<'c>,
    ) -> Value<'c> {
        let head = next.block();
        let tail = next.split_block();
        let blocks = [tail.insert_before(), tail.insert_before()];
        self.at_end(head).branch(test, blocks[0], blocks[1]);
        let ends = blocks.map(|block| {
            self.at_end(block).jump(tail);
            block.terminator()
        });
        let results = [true, false].map(|is_taken| {
            let end = ends[usize::from(!is_taken)];
            self.at(end);
            (arm(is_taken, end), end.block())
        });
        self.at(next);
        if results[0].0.ty().is(TypeKind::Void) {
            return results[0].0;
        }
        let merged = self.phi(results[0].0.ty());
        results.into_iter().for_each(|(value, block)| merged.add_incoming(value, block));
        merged.value()
    }

    /// A stack slot for a value of type `ty`, and its alignment.
    pub fn slot_for(&self, ty: Type<'c>) -> (Value<'c>, u32) {
        let alignment = self.layout().alignment(ty);
        let is_odd = ty.contains(&super::packing::has_odd_lanes);
        (self.slot(if is_odd { self.words_like(ty) } else { ty }, alignment), alignment)
    }

    /// An array of integers that has the size of `ty`, and no stricter alignment.
    pub fn words_like(&self, ty: Type<'c>) -> Type<'c> {
        let word = self.layout().alignment(ty).min(8);
        self.types.int(word * 8).array(self.layout().size(ty) / u64::from(word))
    }
}
