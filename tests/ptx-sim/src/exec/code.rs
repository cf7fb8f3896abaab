//! Decoded instructions.

use super::machine::Machine;
use crate::error::Fault;
use crate::load::Slot;

/// One register of every lane of a warp. Bits above the register's width mean nothing.
pub type Row = [u64; 32];

/// What registers and memory hold before they are written: unlikely to pass for a right result.
pub const JUNK: u64 = 0xa5a5_a5a5_a5a5_a5a5;

/// A row, counted from the start of the current function's.
#[derive(Clone, Copy, PartialEq)]
pub struct Register(pub u32);

/// The local address of the function's frame.
pub const FRAME: Register = Register(0);
pub const CARRY: Register = Register(1);
/// Takes results that the program discards.
pub const SINK: Register = Register(2);
pub const RETURN_ADDRESS: Register = Register(3);
pub const CALLER_ROWS: Register = Register(4);
pub const CALLER_STACK: Register = Register(5);
pub const RESERVED_REGISTERS: usize = 6;

#[derive(Clone, Copy)]
pub enum Source {
    Register(Register),
    Constant(u32),
    Special(u32),
}

#[derive(Clone, Copy)]
pub struct Predicate {
    pub source: Source,
    pub negated: bool,
}

/// A base plus an offset, wrapped to the width of the base.
#[derive(Clone, Copy)]
pub struct Address {
    pub base: Source,
    pub offset: i64,
    pub wrap: u64,
}

pub struct Op {
    pub action: Action,
    pub guard: Option<Predicate>,
    pub line: u32,
    pub class: Class,
}

impl Op {
    pub fn implicit(action: Action, line: u32) -> Self {
        Self { action, guard: None, line, class: Class::Implicit }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Plain,
    Copy,
    /// Looks at memory that another thread may change, as a spin loop does.
    Poll,
    /// Not in the text, and not counted.
    Implicit,
}

pub type Step = Box<dyn Fn(&mut Machine) -> Result<(), Fault> + Send + Sync>;
pub type Exchange = dyn Fn(&mut Machine, &[Row], &mut [Row]) -> Result<(), Fault> + Send + Sync;

pub enum Action {
    /// Acts on the active lanes, and goes on to the next instruction.
    Step(Step),
    /// Holds the lanes until it returns true.
    Wait(Box<dyn Fn(&mut Machine) -> bool + Send + Sync>),
    Collective(Box<Collective>),
    /// Jumps to the only target, or to the one that `index` selects.
    Branch {
        targets: Vec<usize>,
        index: Option<Source>,
    },
    Call(Box<Call>),
    /// Returns from the function with this index.
    Return(usize),
    Exit,
}

/// An operation that lanes of a warp carry out together, once all of them have arrived.
pub struct Collective {
    /// Lanes may meet at different instructions, if those are of the same kind.
    pub kind: String,
    /// Whether they must be at this very instruction.
    pub aligned: bool,
    pub members: Source,
    pub inputs: Vec<Source>,
    pub outputs: Vec<Register>,
    /// Computes the outputs' rows from the inputs'.
    pub exchange: Box<Exchange>,
}

pub struct Call {
    pub caller: usize,
    pub callee: Callee,
    /// In the caller's frame.
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub enum Callee {
    Direct(usize),
    Indirect(Source),
}

/// The lanes in a mask, lowest first.
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The lanes of `mask` that pass `test`.
pub fn lanes_where(mask: u32, test: impl Fn(usize) -> bool) -> u32 {
    lanes(mask).fold(0, |found, lane| found | u32::from(test(lane)) << lane)
}
