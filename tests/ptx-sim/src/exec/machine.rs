//! What an instruction sees: one warp's registers, and the memory that it can reach.

use std::collections::VecDeque;

use super::barrier::Barriers;
use super::code::{Address, JUNK, Predicate, Register, Row, Source, lanes, lanes_where};
use super::memory::{DeviceMemory, FIRST_LOCAL, RANK_SHIFT, Region, from_generic};
use crate::counts::{Access, Counts};
use crate::error::Fault;
use crate::load::Module;
use crate::types::{Space, low_bits};

/// The most local memory that a GPU gives one thread.
const STACK_LIMIT: usize = 512 << 10;

/// What all warps of a launch share.
pub struct Launch<'a> {
    pub module: &'a Module,
    pub memory: &'a mut DeviceMemory,
    pub parameters: Region,
    pub counts: Counts,
    pub step_limit: u64,
    /// Counts the writes that other threads can see. While it stands still, polling is in vain.
    pub changes: u64,
}

/// What the warps of a cluster share.
pub struct Cluster {
    /// The shared memory of each block.
    pub shared: Vec<Region>,
    pub barriers: Barriers,
}

pub struct Warp {
    /// The rank of its block in the cluster.
    pub rank: usize,
    /// Its number in the block.
    pub index: usize,
    /// The lanes that exist and have not exited.
    pub alive: u32,
    /// A stack of register frames. Each lane uses its own column, so lanes may be in different
    /// functions on the same rows.
    pub registers: Vec<Row>,
    pub special: Vec<Row>,
    pub threads: [Thread; 32],
}

#[derive(Default)]
pub struct Thread {
    /// Its local memory, which grows upward.
    pub stack: Vec<u8>,
    /// The `cp.async` copies that have not landed: group, shared address and data.
    pub copies: VecDeque<(u64, u64, Vec<u8>)>,
    pub committed_groups: u64,
    /// The phase of the cluster barrier in which it arrived, until it has waited.
    pub cluster_arrival: Option<u64>,
}

impl Thread {
    /// Grows the stack, and returns the local address of the new bytes.
    pub fn push(&mut self, size: usize, alignment: usize) -> Result<u64, Fault> {
        let start = self.stack.len().next_multiple_of(alignment);
        if start.saturating_add(size) > STACK_LIMIT {
            return Err(Fault::StackOverflow);
        }
        self.stack.resize(start + size, JUNK as u8);
        Ok(FIRST_LOCAL + start as u64)
    }
}

pub struct Machine<'a, 'm> {
    pub launch: &'a mut Launch<'m>,
    pub cluster: &'a mut Cluster,
    pub warp: &'a mut Warp,
    /// The lanes that execute the instruction.
    pub mask: u32,
    /// The first row of the current function.
    pub base: usize,
    /// The lane to blame for a fault, when it is not the first of `mask`.
    pub culprit: Option<usize>,
}

impl Machine<'_, '_> {
    #[inline]
    pub fn row(&self, source: Source) -> &Row {
        match source {
            Source::Register(Register(row)) => &self.warp.registers[self.base + row as usize],
            Source::Constant(index) => &self.launch.module.constants[index as usize],
            Source::Special(index) => &self.warp.special[index as usize],
        }
    }

    #[inline]
    pub fn get(&self, source: Source, lane: usize) -> u64 {
        self.row(source)[lane]
    }

    #[inline]
    pub fn set(&mut self, Register(row): Register, lane: usize, value: u64) {
        self.warp.registers[self.base + row as usize][lane] = value;
    }

    /// Writes the active lanes of a register.
    #[inline]
    pub fn set_row(&mut self, Register(row): Register, values: &Row) {
        let row = &mut self.warp.registers[self.base + row as usize];
        if self.mask == u32::MAX {
            *row = *values;
        } else {
            lanes(self.mask).for_each(|lane| row[lane] = values[lane]);
        }
    }

    /// The active lanes in which a predicate holds.
    pub fn test(&self, Predicate { source, negated }: Predicate) -> u32 {
        let row = self.row(source);
        lanes_where(self.mask, |lane| (row[lane] & 1 == 1) != negated)
    }

    #[inline]
    pub fn address(&self, address: Address, lane: usize) -> u64 {
        self.get(address.base, lane).wrapping_add_signed(address.offset) & address.wrap
    }

    /// Runs `step` for each active lane in turn.
    #[inline]
    pub fn each_lane(
        &mut self,
        mut step: impl FnMut(&mut Self, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for lane in lanes(self.mask) {
            step(self, lane).inspect_err(|_| self.culprit = Some(lane))?;
        }
        Ok(())
    }

    /// The bytes of one memory operation.
    #[inline]
    pub fn access(
        &mut self,
        lane: usize,
        access: Access,
        at: (Space, u64),
        size: usize,
    ) -> Result<&mut [u8], Fault> {
        let at = self.admit(access, at, size)?;
        self.bytes(lane, at, size)
    }

    /// Counts a memory operation, and checks all but its bounds. Returns where it goes.
    #[inline]
    pub fn admit(
        &mut self,
        access: Access,
        (space, address): (Space, u64),
        size: usize,
    ) -> Result<(Space, u64), Fault> {
        self.launch.counts.generic_accesses += u64::from(space == Space::Generic);
        let (space, address) = resolve(space, address);
        if address & (size as u64 - 1) != 0 {
            return Err(Fault::Misaligned { space, address, alignment: size });
        }
        let counted = if space == Space::Cluster { Space::Shared } else { space };
        self.launch.counts.record(counted, access, size);
        match (counted, access) {
            (Space::Global | Space::Shared, Access::Store) => self.launch.changes += 1,
            (Space::Const | Space::Param, Access::Store | Access::Atomic)
            | (Space::Local, Access::Atomic) => {
                return Fault::illegal(format!("{access:?} to {space} memory").to_lowercase());
            }
            _ => {}
        }
        Ok((space, address))
    }

    /// Memory as it is, with only its bounds checked.
    #[inline]
    pub fn bytes(
        &mut self,
        lane: usize,
        (space, address): (Space, u64),
        size: usize,
    ) -> Result<&mut [u8], Fault> {
        let (space, address) = resolve(space, address);
        let bytes = match space {
            Space::Global | Space::Generic => self.launch.memory.global.get(address, size),
            Space::Const => self.launch.memory.constant.get(address, size),
            Space::Param => self.launch.parameters.get(address, size),
            Space::Local => {
                let stack = &mut self.warp.threads[lane].stack;
                let start = address.wrapping_sub(FIRST_LOCAL) as usize;
                stack.get_mut(start..).and_then(|rest| rest.get_mut(..size))
            }
            Space::Shared | Space::Cluster => {
                let (rank, offset) = self.split_shared(address);
                let reachable = space == Space::Cluster || rank == self.warp.rank;
                let region = self.cluster.shared.get_mut(rank).filter(|_| reachable);
                region.and_then(|region| region.get(offset, size))
            }
        };
        match bytes {
            Some(bytes) => Ok(bytes),
            None => Err(Fault::OutOfBounds { space, address, size }),
        }
    }

    /// The rank of the block that a shared address points into, and the address in that block.
    pub fn split_shared(&self, address: u64) -> (usize, u64) {
        let rank = (address >> RANK_SHIFT).checked_sub(1);
        (rank.map_or(self.warp.rank, |rank| rank as usize), address & low_bits(RANK_SHIFT))
    }

    /// The string at a generic address, without its NUL and of at most `limit` bytes.
    pub fn string(&mut self, lane: usize, address: u64, limit: usize) -> Result<Vec<u8>, Fault> {
        let mut text = Vec::new();
        while text.len() < limit {
            match self.bytes(lane, (Space::Generic, address + text.len() as u64), 1)?[0] {
                0 => break,
                byte => text.push(byte),
            }
        }
        Ok(text)
    }
}

/// Finds the space behind a generic address. Spaces other than global have 32-bit addresses.
#[inline]
fn resolve(space: Space, address: u64) -> (Space, u64) {
    match space {
        Space::Generic => from_generic(address),
        Space::Global => (space, address),
        _ => (space, address & low_bits(32)),
    }
}
