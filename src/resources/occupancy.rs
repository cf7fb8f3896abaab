//! How many blocks of a kernel fit on a multiprocessor (SM) at once.

use serde::{Deserialize, Serialize};

const WARP: u32 = 32;
const MOST_THREADS: u32 = 1024;
const REGISTERS: u32 = 64 << 10;
/// A warp's registers come in pieces of this size, from one of the SM's partitions.
const REGISTER_UNIT: u32 = 256;

/// For each compute capability: resident warps, resident blocks, KiB of shared memory, and the
/// barriers that blocks compete for (0 where they do not).
#[rustfmt::skip]
const LIMITS: &[(&[u32], [u32; 4])] = &[
    (&[50, 53, 60, 62],  [64, 32,  64,  0]),
    (&[52, 61, 70, 72],  [64, 32,  96,  0]),
    (&[75],              [32, 16,  64,  0]),
    (&[80],              [64, 32, 164,  0]),
    (&[86, 88],          [48, 16, 100,  0]),
    (&[87],              [48, 16, 164,  0]),
    (&[89],              [48, 24, 100,  0]),
    (&[90, 100],         [64, 32, 228, 64]),
    (&[103],             [64, 32, 228, 32]),
    (&[101, 110],        [48, 24, 228, 24]),
    (&[120, 121],        [48, 24, 100, 24]),
];

/// What one block of a launch needs.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub threads: u32,
    /// For each thread.
    pub registers: u32,
    /// Static and dynamic together.
    pub shared_bytes: u32,
    pub barriers: u32,
}

/// A resource that runs out before another block fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limiter {
    Warps,
    Registers,
    SharedMemory,
    Blocks,
    Barriers,
}

/// The share of an SM that a kernel can fill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupancy {
    /// The threads in a block that this was worked out for.
    pub block_size: u32,
    /// 0 if the kernel cannot be launched with such blocks.
    pub blocks_per_sm: u32,
    pub active_warps: u32,
    pub max_warps: u32,
    pub limited_by: Vec<Limiter>,
}

impl Occupancy {
    /// For a compute capability as [`Arch::number`](crate::Arch::number) gives it, with all shared
    /// memory made available.
    ///
    /// ```
    /// use llptx::{Block, Limiter, Occupancy};
    ///
    /// let block = Block { threads: 256, registers: 64, shared_bytes: 0, barriers: 1 };
    /// let occupancy = Occupancy::of(80, block).unwrap();
    /// assert_eq!((occupancy.percent(), occupancy.limited_by), (50.0, vec![Limiter::Registers]));
    /// ```
    pub fn of(capability: u32, block: Block) -> Option<Self> {
        let &(_, [max_warps, most_blocks, shared_kib, barriers]) =
            LIMITS.iter().find(|(capabilities, _)| capabilities.contains(&capability))?;
        let warps = block.threads.div_ceil(WARP).max(1);
        let limits = [
            (
                Limiter::Warps,
                Some(if block.threads > MOST_THREADS { 0 } else { max_warps / warps }),
            ),
            (Limiter::Registers, by_registers(capability, warps, block.registers)),
            (
                Limiter::SharedMemory,
                by_shared_memory(capability, shared_kib << 10, block.shared_bytes),
            ),
            (Limiter::Blocks, Some(most_blocks)),
            (Limiter::Barriers, barriers.checked_div(block.barriers).filter(|_| barriers > 0)),
        ];
        let blocks_per_sm = limits.iter().filter_map(|&(_, blocks)| blocks).min()?;
        let tightest = limits.iter().filter(|&&(_, blocks)| blocks == Some(blocks_per_sm));
        Some(Self {
            block_size: block.threads,
            blocks_per_sm,
            active_warps: blocks_per_sm * warps,
            max_warps,
            limited_by: tightest.map(|&(limiter, _)| limiter).collect(),
        })
    }

    /// Active warps as a percentage of the most that an SM holds.
    pub fn percent(&self) -> f64 {
        100.0 * f64::from(self.active_warps) / f64::from(self.max_warps)
    }
}

fn by_registers(capability: u32, warps: u32, registers: u32) -> Option<u32> {
    let for_warp = (registers.min(REGISTERS) * WARP).next_multiple_of(REGISTER_UNIT);
    let for_block = if matches!(capability, 53 | 62) { REGISTERS / 2 } else { REGISTERS };
    if registers > 255 || for_warp.saturating_mul(warps.next_multiple_of(4)) > for_block {
        return Some(0);
    }
    let partitions = if capability == 60 { 2 } else { 4 };
    Some((REGISTERS / partitions).checked_div(for_warp)? * partitions / warps)
}

fn by_shared_memory(capability: u32, available: u32, bytes: u32) -> Option<u32> {
    // From Ampere on, the system takes 1 KiB for each block.
    let (reserved, unit) = if capability >= 80 { (1024, 128) } else { (0, 256) };
    let for_block = if capability < 70 { 48 << 10 } else { available - reserved };
    if bytes > for_block {
        return Some(0);
    }
    available.checked_div((bytes + reserved).next_multiple_of(unit))
}
