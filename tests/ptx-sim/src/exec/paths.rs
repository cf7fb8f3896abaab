//! Runs one warp, whose lanes may have taken different paths.
//!
//! The path in the deepest call and at the earliest instruction goes first, so that lanes meet
//! again where their branches join. A path that spins gives way to the others.

use std::cmp::Reverse;

use super::code::{Action, Class, Op, Source, lanes, lanes_where};
use super::machine::{Machine, Warp};
use super::{call, collective, special};
use crate::error::{Error, Fault};
use crate::load::Module;

/// A path is spinning after this many polls with no write to memory between them.
const IDLE_POLLS: u32 = 4;
/// Any path gives way after this many instructions of its warp.
const TIME_SLICE: u64 = 200_000;

/// Lanes that are at the same instruction, with their registers on the same rows.
#[derive(Clone, Copy)]
pub struct Path {
    pub mask: u32,
    pub pc: usize,
    pub base: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Progress {
    None,
    Advanced,
    Spinning,
}

#[derive(Default)]
pub struct Paths {
    ready: Vec<Path>,
    /// Those that wait or spin, until the warp's next turn.
    resting: Vec<Path>,
    /// Those that wait at a collective operation for other lanes.
    gathering: Vec<Path>,
    spinning: bool,
    slice_end: u64,
    idle_polls: u32,
    changes_seen: u64,
}

impl Paths {
    pub fn new(start: Path) -> Self {
        Self { ready: vec![start], ..Self::default() }
    }

    /// Runs until every lane has exited, waits or spins.
    pub fn run(&mut self, machine: &mut Machine) -> Result<Progress, Error> {
        let steps = machine.launch.counts.warp_instructions;
        self.ready.append(&mut self.resting);
        (self.spinning, self.slice_end) = (false, steps + TIME_SLICE);
        let alive = machine.warp.alive;
        while let Some(mut path) = self.next() {
            if let Err(fault) = self.follow(&mut path, machine) {
                let lane = machine.culprit.unwrap_or(path.mask.trailing_zeros() as usize);
                return Err(blame(fault, path.pc, lane, machine.warp, machine.launch.module));
            }
        }
        let idle = steps == machine.launch.counts.warp_instructions && alive == machine.warp.alive;
        Ok(match (self.spinning, idle) {
            (true, _) => Progress::Spinning,
            (_, true) => Progress::None,
            _ => Progress::Advanced,
        })
    }

    /// Reports a fault at a lane that cannot go on.
    pub fn blame_first(&self, fault: Fault, warp: &Warp, module: &Module) -> Error {
        let path = self.gathering.iter().chain(&self.resting).next().expect("a live lane waits");
        blame(fault, path.pc, path.mask.trailing_zeros() as usize, warp, module)
    }

    /// Takes the next path to run, merged with those that have caught up with it.
    fn next(&mut self) -> Option<Path> {
        let first = *self.ready.iter().min_by_key(|path| (Reverse(path.base), path.pc))?;
        let same = self.ready.extract_if(.., |path| (path.pc, path.base) == (first.pc, first.base));
        Some(Path { mask: same.fold(0, |mask, path| mask | path.mask), ..first })
    }

    /// Runs a path until it divides, stops or reaches another. On a fault it stays where it was.
    fn follow(&mut self, path: &mut Path, machine: &mut Machine) -> Result<(), Fault> {
        let code = &machine.launch.module.code;
        let others = self.ready.iter().filter(|other| other.base == path.base);
        let rejoin = others.map(|other| other.pc).min().unwrap_or(usize::MAX);
        machine.base = path.base;
        while path.pc < rejoin {
            if machine.launch.counts.warp_instructions >= self.slice_end {
                self.slice_end += TIME_SLICE;
                return self.give_way(*path);
            }
            let op = &code[path.pc];
            count(op, path.mask, machine)?;
            machine.mask = path.mask;
            if let Some(guard) = op.guard {
                machine.mask = machine.test(guard);
            }
            let active = machine.mask;
            match &op.action {
                _ if active == 0 => path.pc += 1,
                Action::Step(step) => {
                    step(machine)?;
                    path.pc += 1;
                    if op.class == Class::Poll && self.polls_in_vain(machine.launch.changes) {
                        return self.give_way(*path);
                    }
                }
                Action::Branch { targets, index: None } if active == path.mask => {
                    path.pc = targets[0];
                }
                action => {
                    if active != path.mask {
                        self.ready.push(Path {
                            mask: path.mask ^ active,
                            pc: path.pc + 1,
                            ..*path
                        });
                    }
                    path.mask = active;
                    return self.transfer(action, *path, machine);
                }
            }
        }
        self.ready.push(*path);
        Ok(())
    }

    fn give_way(&mut self, path: Path) -> Result<(), Fault> {
        self.spinning = true;
        self.resting.push(path);
        Ok(())
    }

    fn polls_in_vain(&mut self, changes: u64) -> bool {
        let unchanged = std::mem::replace(&mut self.changes_seen, changes) == changes;
        self.idle_polls = if unchanged { self.idle_polls + 1 } else { 0 };
        unchanged && self.idle_polls.is_multiple_of(IDLE_POLLS)
    }

    /// Carries out an action that decides where, or when, the lanes go on.
    fn transfer(
        &mut self,
        action: &Action,
        path: Path,
        machine: &mut Machine,
    ) -> Result<(), Fault> {
        match action {
            Action::Step(_) => unreachable!("steps stay on their path"),
            Action::Wait(done) if done(machine) => {
                self.ready.push(Path { pc: path.pc + 1, ..path })
            }
            Action::Wait(_) => self.resting.push(path),
            Action::Branch { targets, index: None } => {
                self.ready.push(Path { pc: targets[0], ..path });
            }
            &Action::Branch { ref targets, index: Some(index) } => {
                for (mask, index) in partition(machine, index, u32::MAX.into()) {
                    let Some(&pc) = targets.get(index as usize) else {
                        return Fault::illegal(format!("there is no branch target {index}"));
                    };
                    self.ready.push(Path { mask, pc, ..path });
                }
            }
            Action::Call(site) => call::call(site, path, machine, &mut self.ready)?,
            &Action::Return(function) if !machine.launch.module.functions[function].is_kernel => {
                call::leave(function, path, machine, &mut self.ready);
            }
            Action::Return(_) | Action::Exit => {
                exit(machine);
                collective::release(&mut self.gathering, machine, &mut self.ready)?;
            }
            Action::Collective(_) => {
                self.gathering.push(path);
                collective::release(&mut self.gathering, machine, &mut self.ready)?;
            }
        }
        Ok(())
    }
}

/// Divides the active lanes by the value of `source`, of which `bits` are significant.
pub fn partition(machine: &Machine, source: Source, bits: u64) -> Vec<(u32, u64)> {
    let (row, mut rest, mut parts) = (machine.row(source), machine.mask, Vec::new());
    while let Some(first) = lanes(rest).next() {
        let mask = lanes_where(rest, |lane| (row[lane] ^ row[first]) & bits == 0);
        parts.push((mask, row[first] & bits));
        rest ^= mask;
    }
    parts
}

fn count(op: &Op, mask: u32, machine: &mut Machine) -> Result<(), Fault> {
    let counts = &mut machine.launch.counts;
    if op.class != Class::Implicit {
        let threads = u64::from(mask.count_ones());
        counts.warp_instructions += 1;
        counts.instructions += threads;
        counts.copies += if op.class == Class::Copy { threads } else { 0 };
    }
    if counts.warp_instructions > machine.launch.step_limit {
        Err(Fault::StepLimit)
    } else {
        Ok(())
    }
}

fn exit(machine: &mut Machine) {
    let (warp, barriers) = (&mut *machine.warp, &mut machine.cluster.barriers);
    warp.alive ^= machine.mask;
    lanes(machine.mask).for_each(|lane| barriers.exit_thread(warp.threads[lane].cluster_arrival));
    if warp.alive == 0 {
        barriers.blocks[warp.rank].exit_warp();
    }
}

fn blame(fault: Fault, pc: usize, lane: usize, warp: &Warp, module: &Module) -> Error {
    let [thread, block] = special::thread_and_block(&warp.special, lane);
    Error::Fault { fault, line: module.code[pc].line, block, thread }
}
