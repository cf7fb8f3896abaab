//! What a launch executed.

use std::fmt;
use std::ops::AddAssign;

use crate::types::Space;

/// What a memory operation does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
    Atomic,
}

const SPACES: [Space; 5] = [Space::Global, Space::Shared, Space::Local, Space::Const, Space::Param];
const ACCESSES: [Access; 3] = [Access::Load, Access::Store, Access::Atomic];
/// Accesses are 1, 2, 4, 8, 16 or 32 bytes wide.
const WIDTHS: usize = 6;

/// Executed operations. All but `warp_instructions` count once per thread.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Counts {
    /// Includes those whose guard was false.
    pub instructions: u64,
    /// The instructions that only copy a register, a constant or a named kernel parameter.
    /// ptxas removes nearly all of them.
    pub copies: u64,
    pub warp_instructions: u64,
    /// The memory operations that went through a generic address.
    pub generic_accesses: u64,
    memory: [[[u64; WIDTHS]; ACCESSES.len()]; SPACES.len()],
}

impl Counts {
    /// Instructions other than copies: the better measure of what a GPU would execute.
    pub fn work(&self) -> u64 {
        self.instructions - self.copies
    }

    /// Each kind of memory operation that occurred: the space that it reached, what it did, its
    /// width in bytes, and how often.
    pub fn memory(&self) -> impl Iterator<Item = (Space, Access, usize, u64)> {
        let kinds = SPACES.into_iter().flat_map(|space| ACCESSES.map(|access| (space, access)));
        kinds.zip(self.memory.as_flattened()).flat_map(|((space, access), by_width)| {
            let used = by_width.iter().enumerate().filter(|&(_, &count)| count > 0);
            used.map(move |(log, &count)| (space, access, 1 << log, count))
        })
    }

    /// All memory operations that reached `space`.
    pub fn accesses(&self, space: Space) -> u64 {
        self.memory().filter(|entry| entry.0 == space).map(|entry| entry.3).sum()
    }

    pub(crate) fn record(&mut self, space: Space, access: Access, size: usize) {
        let width = (size.trailing_zeros() as usize).min(WIDTHS - 1);
        self.memory[space as usize][access as usize][width] += 1;
    }
}

impl AddAssign<&Self> for Counts {
    fn add_assign(&mut self, other: &Self) {
        self.instructions += other.instructions;
        self.copies += other.copies;
        self.warp_instructions += other.warp_instructions;
        self.generic_accesses += other.generic_accesses;
        for (space, access, width, count) in other.memory() {
            self.memory[space as usize][access as usize][width.ilog2() as usize] += count;
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:>12} instructions", self.instructions)?;
        writeln!(f, "{:>12} of them copies", self.copies)?;
        writeln!(f, "{:>12} warp instructions", self.warp_instructions)?;
        writeln!(f, "{:>12} accesses through generic addresses", self.generic_accesses)?;
        for (space, access, width, count) in self.memory() {
            let access = format!("{access:?}").to_lowercase();
            writeln!(f, "{count:>12} {space} {access}s of {width} bytes")?;
        }
        Ok(())
    }
}
