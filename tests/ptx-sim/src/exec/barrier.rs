//! The state of the barriers of a cluster and of its blocks.

use super::code::lanes;
use crate::error::Fault;

pub struct Barriers {
    pub blocks: Vec<BlockBarriers>,
    live_threads: u32,
    arrived_threads: u32,
    /// How often the cluster barrier has completed.
    pub phase: u64,
}

/// The predicates that threads brought to a barrier.
#[derive(Clone, Copy, Default)]
pub struct Votes {
    pub yes: u32,
    pub all: u32,
}

#[derive(Clone, Copy, Default)]
struct Named {
    /// In warps. `None` waits for all that have not exited.
    expected: Option<u32>,
    arrived: u32,
    /// A mask of warps.
    waiting: u32,
    votes: Votes,
}

#[derive(Clone)]
pub struct BlockBarriers {
    named: [Named; 16],
    live_warps: u32,
    /// For each warp, the result of its last barrier; `None` while it waits.
    pub released: [Option<Votes>; 32],
}

impl Barriers {
    pub fn new(blocks: u32, threads_per_block: u32) -> Self {
        let block = BlockBarriers {
            named: Default::default(),
            live_warps: threads_per_block.div_ceil(32),
            released: [None; 32],
        };
        let live_threads = blocks * threads_per_block;
        Self { blocks: vec![block; blocks as usize], live_threads, arrived_threads: 0, phase: 0 }
    }

    pub fn arrive_at_cluster(&mut self) {
        self.arrived_threads += 1;
        self.complete_cluster();
    }

    /// Barriers do not wait for threads that have exited.
    pub fn exit_thread(&mut self, arrival: Option<u64>) {
        self.live_threads -= 1;
        self.arrived_threads -= u32::from(arrival == Some(self.phase));
        self.complete_cluster();
    }

    fn complete_cluster(&mut self) {
        if self.arrived_threads == self.live_threads {
            self.arrived_threads = 0;
            self.phase += 1;
        }
    }
}

impl BlockBarriers {
    /// Notes that a warp has arrived, and that `waiter` waits for the barrier to complete.
    pub fn arrive(
        &mut self,
        id: u32,
        threads: Option<u32>,
        votes: Votes,
        waiter: Option<usize>,
    ) -> Result<(), Fault> {
        let Some(barrier) = self.named.get_mut(id as usize) else {
            return Fault::illegal(format!("there is no barrier {id}"));
        };
        if let Some(threads) = threads.filter(|threads| !threads.is_multiple_of(32)) {
            return Fault::illegal(format!("a barrier for {threads} threads, not whole warps"));
        }
        barrier.expected = threads.filter(|&threads| threads > 0).map(|threads| threads / 32);
        barrier.arrived += 1;
        barrier.votes.yes += votes.yes;
        barrier.votes.all += votes.all;
        if let Some(warp) = waiter {
            barrier.waiting |= 1 << warp;
            self.released[warp] = None;
        }
        self.complete();
        Ok(())
    }

    pub fn exit_warp(&mut self) {
        self.live_warps -= 1;
        self.complete();
    }

    fn complete(&mut self) {
        for barrier in &mut self.named {
            if barrier.arrived >= barrier.expected.unwrap_or(self.live_warps) {
                lanes(barrier.waiting).for_each(|warp| self.released[warp] = Some(barrier.votes));
                *barrier = Named::default();
            }
        }
    }
}
