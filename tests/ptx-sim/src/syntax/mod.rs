//! PTX text as a tree. Names are not resolved here, and opcodes are not understood.

mod body;
mod items;
mod tokens;

pub use items::parse;

use crate::types::{Space, Type};

#[derive(Default)]
pub struct Unit<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Each alias with the function that it stands for.
    pub aliases: Vec<(&'a str, &'a str)>,
}

/// Of several definitions with one name, the greatest wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Linkage {
    Extern,
    Weak,
    Visible,
    Private,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub line: u32,
    pub linkage: Linkage,
    pub space: Space,
    pub element: Type,
    pub size: usize,
    pub alignment: usize,
    /// A texture, surface or sampler reference.
    pub opaque: bool,
    pub initializer: Vec<Operand<'a>>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub linkage: Linkage,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub bounds: Bounds,
    pub body: Option<Vec<Statement<'a>>>,
}

/// What a kernel demands of its launches.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub largest_block: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    pub cluster: Option<[u32; 3]>,
    /// Whether the grid of a launch counts clusters.
    pub blocks_are_clusters: bool,
}

pub enum Statement<'a> {
    Open,
    Close,
    /// With a count, the registers `name0`, `name1` and so on.
    Register {
        name: &'a str,
        ty: Type,
        count: Option<u32>,
    },
    Variable(Variable<'a>),
    Label(&'a str),
    BranchTargets {
        name: &'a str,
        labels: Vec<&'a str>,
    },
    Instruction(Instruction<'a>),
}

pub struct Instruction<'a> {
    pub line: u32,
    pub guard: Option<Operand<'a>>,
    /// With its modifiers.
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
    /// From a pragma before a load that was widened: a mask of the bytes that matter.
    pub used_bytes: Option<u64>,
}

#[derive(Debug)]
pub enum Operand<'a> {
    /// A register, a symbol or a label, plus an offset.
    Name(&'a str, i64),
    Integer(i64),
    Single(u32),
    Double(f64),
    /// `!p`
    Not(Box<Operand<'a>>),
    /// `a|b`
    Pair(Box<[Operand<'a>; 2]>),
    /// `{a, b}` or `(a, b)`
    List(Vec<Operand<'a>>),
    /// `[a]`, or a handle and coordinates as in `[a, {x, y}]`
    Address(Vec<Operand<'a>>),
    /// `generic(name) + offset`, in an initializer
    Generic(&'a str, i64),
    /// `0xff00(value)`, in an initializer
    Masked(u64, Box<Operand<'a>>),
}

impl Operand<'_> {
    /// The bits of a number, when it is used as a `ty`.
    pub fn literal(&self, ty: Type) -> Option<u64> {
        Some(match *self {
            Self::Integer(value) if ty == Type::PRED => (value != 0).into(),
            Self::Integer(value) => value as u64,
            Self::Single(bits) if ty.bits == 64 => f64::from(f32::from_bits(bits)).to_bits(),
            Self::Single(bits) => bits.into(),
            Self::Double(value) if ty.bits == 64 => value.to_bits(),
            Self::Double(value) if ty.bits == 32 => (value as f32).to_bits().into(),
            _ => return None,
        })
    }
}
