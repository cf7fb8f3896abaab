//! The address map, and allocations with checked bounds.
//!
//! No two spaces have an address in common, and no generic address is valid in a narrower space
//! even when cut to 32 bits. So an address used in the wrong space is out of bounds.

use std::collections::{BTreeMap, HashMap};

use crate::error::{Error, Fault};
use crate::types::Space;

pub const FIRST_SHARED: u64 = 0x400;
/// The shared memory of the block of rank `r` also appears at `(r + 1) << RANK_SHIFT`.
pub const RANK_SHIFT: u32 = 24;
pub const FIRST_LOCAL: u64 = 0x1400_0000;
const FIRST_CONST: u64 = 0x1800_0000;
const FIRST_PARAM: u64 = 0x1c00_0000;
/// Just below a multiple of 2^32, so that address arithmetic has to carry.
const FIRST_GLOBAL: u64 = 0x7f00_ffff_f000;

const WINDOW_SIZE: u64 = 0x2000_0000;
const WINDOWS: [(Space, u64); 4] = [
    (Space::Cluster, 0x7e00_2000_0000),
    (Space::Local, 0x7e00_4000_0000),
    (Space::Const, 0x7e00_6000_0000),
    (Space::Param, 0x7e00_8000_0000),
];
/// Unallocated bytes between neighbours, which catch overruns.
const GAP: u64 = 64;

/// The generic address of a space's address 0.
pub fn window(space: Space) -> u64 {
    let space = if space == Space::Shared { Space::Cluster } else { space };
    WINDOWS.iter().find(|window| window.0 == space).map_or(0, |window| window.1)
}

pub fn to_generic(space: Space, address: u64) -> u64 {
    window(space).wrapping_add(address)
}

pub fn from_generic(address: u64) -> (Space, u64) {
    let found = WINDOWS.iter().find(|window| address.wrapping_sub(window.1) < WINDOW_SIZE);
    found.map_or((Space::Global, address), |&(space, start)| (space, address - start))
}

/// Parameters lie apart, so that reading past the end of one does not reach the next.
pub fn kernel_parameter_address(index: usize, offset: usize) -> u64 {
    FIRST_PARAM + (index * 1024 + offset) as u64
}

/// Allocations in one space. Addresses are never reused.
#[derive(Clone)]
pub struct Region {
    /// Sorted by address.
    allocations: Vec<(u64, Vec<u8>)>,
    next: u64,
}

impl Region {
    pub fn new(first: u64) -> Self {
        Self { allocations: Vec::new(), next: first }
    }

    /// The address has the given alignment and no more, which exposes code that assumes more.
    pub fn add(&mut self, bytes: Vec<u8>, alignment: usize) -> u64 {
        let alignment = alignment as u64;
        let address = self.next.next_multiple_of(alignment) | alignment;
        self.place(address, bytes);
        address
    }

    /// `address` must lie above all earlier allocations.
    pub fn place(&mut self, address: u64, bytes: Vec<u8>) {
        self.next = address + bytes.len() as u64 + GAP;
        self.allocations.push((address, bytes));
    }

    pub fn remove(&mut self, address: u64) -> Option<Vec<u8>> {
        let index = self.allocations.binary_search_by_key(&address, |it| it.0).ok()?;
        Some(self.allocations.remove(index).1)
    }

    #[inline]
    pub fn get(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let index = self.allocations.partition_point(|it| it.0 <= address).checked_sub(1)?;
        let (start, bytes) = &mut self.allocations[index];
        bytes.get_mut((address - *start) as usize..)?.get_mut(..size)
    }
}

/// What outlives a launch.
pub struct DeviceMemory {
    pub global: Region,
    pub constant: Region,
    /// The sizes of the live blocks from `malloc`.
    pub heap: HashMap<u64, u64>,
    /// The bytes written to surfaces, by handle and by z, y and x.
    pub surfaces: BTreeMap<(u64, [u32; 3]), u8>,
    pub textures: HashMap<u64, crate::Texture>,
    pub output: Vec<u8>,
}

impl DeviceMemory {
    pub fn new() -> Self {
        Self {
            global: Region::new(FIRST_GLOBAL),
            constant: Region::new(FIRST_CONST),
            heap: HashMap::new(),
            surfaces: BTreeMap::new(),
            textures: HashMap::new(),
            output: Vec::new(),
        }
    }

    /// Global or constant memory at a generic address.
    pub fn for_host(&mut self, address: u64, size: usize) -> Result<&mut [u8], Error> {
        let bytes = match from_generic(address) {
            (Space::Const, offset) => self.constant.get(offset, size),
            _ => self.global.get(address, size),
        };
        bytes.ok_or(Error::HostAccess(Fault::OutOfBounds { space: Space::Global, address, size }))
    }
}
