//! Runs a launch: checks it, lays out its memory, and schedules its warps.
//!
//! Clusters run one after the other. Another joins in only when those that run are spinning, so the
//! order of events depends little on how a compiler arranged the code.

pub mod barrier;
mod call;
pub mod code;
mod collective;
pub mod machine;
pub mod memory;
mod paths;
mod printf;
pub mod special;
mod syscall;

use crate::counts::Counts;
use crate::device::Geometry;
use crate::error::{Error, Fault};
use crate::load::{Function, Module};
use crate::types::low_bits;
use barrier::Barriers;
use code::JUNK;
use machine::{Cluster, Launch, Machine, Warp};
use memory::{DeviceMemory, FIRST_SHARED, Region, kernel_parameter_address};
use paths::{Paths, Progress};
use special::{Position, coordinates};

const MOST_RESIDENT_CLUSTERS: usize = 256;
/// A loop that writes while it waits does not look like spinning. This bounds its wait.
const ROUNDS_PER_ADMISSION: u64 = 64;

struct Resident {
    cluster: Cluster,
    warps: Vec<(Warp, Paths)>,
}

pub fn launch(
    module: &mut Module,
    kernel: usize,
    geometry: &Geometry,
    parameter_bytes: &[u8],
    memory: &mut DeviceMemory,
    step_limit: u64,
) -> Result<Counts, Error> {
    let (shared, total_shared) = lay_out_shared(module, kernel, geometry.dynamic_shared);
    let kernel = &module.functions[kernel];
    let explicit_cluster = geometry.cluster.or(kernel.bounds.cluster);
    let cluster = explicit_cluster.unwrap_or([1; 3]);
    let grid_unit = if kernel.bounds.blocks_are_clusters { cluster } else { [1; 3] };
    let mut position = Position {
        grid: [0, 1, 2].map(|axis| geometry.grid[axis].saturating_mul(grid_unit[axis])),
        block: geometry.block,
        cluster,
        cluster_id: [0; 3],
        explicit_cluster: explicit_cluster.is_some(),
        rank: 0,
        warp: 0,
        dynamic_shared: geometry.dynamic_shared as u32,
        total_shared: total_shared as u32,
    };
    check(kernel, &position).map_err(|reason| Error::InvalidLaunch(reason.into()))?;
    let parameters = lay_out_parameters(kernel, parameter_bytes)?;
    let mut launch =
        Launch { module, memory, parameters, counts: Counts::default(), step_limit, changes: 0 };

    let clusters = [0, 1, 2].map(|axis| position.grid[axis] / position.cluster[axis]);
    let (mut pending, mut residents) = (0..volume(clusters), Vec::new());
    let (mut stalled, mut round) = (false, 0u64);
    loop {
        if (residents.is_empty() || stalled && residents.len() < MOST_RESIDENT_CLUSTERS)
            && let Some(index) = pending.next()
        {
            position.cluster_id = coordinates(index, clusters);
            residents.push(Resident::new(kernel, &mut position, &shared)?);
        }
        if residents.is_empty() {
            return Ok(launch.counts);
        }
        let changes = launch.changes;
        for resident in &mut residents {
            resident.run(&mut launch)?;
        }
        residents.retain(|resident| !resident.warps.is_empty());
        round += 1;
        stalled = changes == launch.changes || round.is_multiple_of(ROUNDS_PER_ADMISSION);
    }
}

fn volume(size: [u32; 3]) -> u64 {
    size.into_iter().fold(1, |product, side| product.saturating_mul(side.into()))
}

fn check(kernel: &Function, at: &Position) -> Result<(), &'static str> {
    let bounds = kernel.bounds;
    let most_threads = bounds.largest_block.map_or(1024, volume).min(1024);
    if [at.grid, at.block, at.cluster].map(volume).contains(&0) {
        Err("a dimension is zero")
    } else if volume(at.block) > most_threads {
        Err("the block has more threads than the kernel allows")
    } else if bounds.block.is_some_and(|block| block != at.block) {
        Err("the block is not the one that `.reqntid` demands")
    } else if bounds.cluster.is_some_and(|cluster| cluster != at.cluster) {
        Err("the cluster is not the one that `.reqnctapercluster` demands")
    } else if volume(at.cluster) > 16 {
        Err("a cluster has at most 16 blocks")
    } else if (0..3).any(|axis| !at.grid[axis].is_multiple_of(at.cluster[axis])) {
        Err("the grid is not made of whole clusters")
    } else {
        Ok(())
    }
}

/// Gives the kernel's shared variables their addresses. Returns a block's memory and its size.
fn lay_out_shared(module: &mut Module, kernel: usize, dynamic_size: usize) -> (Region, usize) {
    let (mut region, mut total) = (Region::new(FIRST_SHARED), dynamic_size);
    let mut dynamic = Vec::new();
    for index in module.shared_variables_of(kernel) {
        let variable = &module.shared[index];
        if let Some(size) = variable.size {
            let address = region.add(vec![JUNK as u8; size], variable.alignment);
            module.constants[variable.constant as usize] = [address; 32];
            total += size;
        } else {
            dynamic.push(variable.constant);
        }
    }
    // Triton's swizzled tiles rely on this alignment, which a GPU gives them undeclared.
    let address = region.add(vec![JUNK as u8; dynamic_size], 1024);
    dynamic.into_iter().for_each(|constant| module.constants[constant as usize] = [address; 32]);
    (region, total)
}

fn lay_out_parameters(kernel: &Function, bytes: &[u8]) -> Result<Region, Error> {
    let needed = kernel.parameters.last().map_or(0, |slot| slot.offset + slot.size);
    if bytes.len() < needed {
        let message = format!("the parameters take {needed} bytes, not {}", bytes.len());
        return Err(Error::InvalidLaunch(message));
    }
    let mut region = Region::new(0);
    for (index, slot) in kernel.parameters.iter().enumerate() {
        let address = kernel_parameter_address(index, slot.offset);
        region.place(address, bytes[slot.offset..][..slot.size].to_vec());
    }
    Ok(region)
}

impl Resident {
    fn new(kernel: &Function, at: &mut Position, shared: &Region) -> Result<Self, Error> {
        let (blocks, threads) = (volume(at.cluster) as u32, volume(at.block) as u32);
        let mut warps = Vec::new();
        for rank in 0..blocks {
            for index in 0..threads.div_ceil(32) {
                (at.rank, at.warp) = (rank, index);
                let mut warp = Warp {
                    rank: rank as usize,
                    index: index as usize,
                    alive: low_bits(threads - index * 32) as u32,
                    registers: Vec::new(),
                    special: at.rows(),
                    threads: Default::default(),
                };
                let alive = warp.alive;
                let start = call::enter(&mut warp, kernel, 0, alive)
                    .map_err(|fault| Error::InvalidLaunch(fault.to_string()))?;
                warps.push((warp, Paths::new(start)));
            }
        }
        let (shared, barriers) =
            (vec![shared.clone(); blocks as usize], Barriers::new(blocks, threads));
        Ok(Self { cluster: Cluster { shared, barriers }, warps })
    }

    /// Runs the warps in turn, until all have exited or one is spinning.
    fn run(&mut self, launch: &mut Launch) -> Result<(), Error> {
        loop {
            let mut progress = Progress::None;
            for (warp, paths) in &mut self.warps {
                let cluster = &mut self.cluster;
                let mut machine =
                    Machine { launch, cluster, warp, mask: 0, base: 0, culprit: None };
                progress = progress.max(paths.run(&mut machine)?);
            }
            self.warps.retain(|(warp, _)| warp.alive != 0);
            match (progress, self.warps.first()) {
                (Progress::Spinning, _) | (_, None) => return Ok(()),
                (Progress::None, Some((warp, paths))) => {
                    return Err(paths.blame_first(Fault::Deadlock, warp, launch.module));
                }
                (Progress::Advanced, _) => {}
            }
        }
    }
}
