//! Calls and returns. Arguments and results are copied between frames on the thread's stack.

use super::code::{
    Action, CALLER_ROWS, CALLER_STACK, Call, Callee, FRAME, JUNK, RETURN_ADDRESS, Register, Source,
    lanes,
};
use super::machine::{Machine, Warp};
use super::memory::FIRST_LOCAL;
use super::paths::{Path, partition};
use super::syscall;
use crate::error::Fault;
use crate::load::{Function, Slot};

/// Stops runaway recursion in functions that need no stack, at 256 MB of registers.
const MOST_ROWS: usize = 1 << 20;

/// Gives the lanes of `mask` a frame for `function`, with its registers from row `base` on.
pub fn enter(warp: &mut Warp, function: &Function, base: usize, mask: u32) -> Result<Path, Fault> {
    let pc = function.entry.ok_or_else(|| Fault::UndefinedFunction(function.name.clone()))?;
    let end = base + function.register_count;
    if end > MOST_ROWS {
        return Err(Fault::StackOverflow);
    }
    warp.registers.resize(warp.registers.len().max(end), [JUNK; 32]);
    for lane in lanes(mask) {
        let thread = &mut warp.threads[lane];
        warp.registers[base + CALLER_STACK.0 as usize][lane] = thread.stack.len() as u64;
        warp.registers[base + FRAME.0 as usize][lane] =
            thread.push(function.frame_size, function.frame_alignment)?;
    }
    Ok(Path { mask, pc, base })
}

/// Where the frame of the function at row `base` starts in a lane's stack.
pub fn frame_start(warp: &Warp, base: usize, lane: usize) -> usize {
    (warp.registers[base + FRAME.0 as usize][lane] - FIRST_LOCAL) as usize
}

/// Copies slots between two frames, each given by its first row.
fn copy(warp: &mut Warp, lane: usize, from: (usize, &[Slot]), to: (usize, &[Slot])) {
    let (source, target) = (frame_start(warp, from.0, lane), frame_start(warp, to.0, lane));
    for (from, to) in from.1.iter().zip(to.1) {
        let start = source + from.offset;
        warp.threads[lane].stack.copy_within(start..start + from.size, target + to.offset);
    }
}

fn same_sizes(a: &[Slot], b: &[Slot]) -> bool {
    a.iter().map(|slot| slot.size).eq(b.iter().map(|slot| slot.size))
}

pub fn call(
    site: &Call,
    path: Path,
    machine: &mut Machine,
    ready: &mut Vec<Path>,
) -> Result<(), Fault> {
    match site.callee {
        Callee::Direct(callee) => ready.push(call_one(site, callee, path, machine)?),
        Callee::Indirect(pointer) => {
            for (mask, address) in partition(machine, pointer, u64::MAX) {
                let Some(callee) = machine.launch.module.function_at(address) else {
                    return Fault::illegal(format!("call to {address:#x}, which is no function"));
                };
                ready.push(call_one(site, callee, Path { mask, ..path }, machine)?);
            }
        }
    }
    Ok(())
}

fn call_one(site: &Call, callee: usize, path: Path, machine: &mut Machine) -> Result<Path, Fault> {
    let functions = &machine.launch.module.functions;
    let callee = &functions[callee];
    (machine.mask, machine.base) = (path.mask, path.base);
    if callee.entry.is_none() {
        machine.each_lane(|machine, lane| syscall::call(&callee.name, site, machine, lane))?;
        return Ok(Path { pc: path.pc + 1, ..path });
    }
    if callee.is_kernel {
        return Fault::illegal(format!("call to the kernel `{}`", callee.name));
    }
    let takes_result = site.results.is_empty() || same_sizes(&site.results, &callee.results);
    if !takes_result || !same_sizes(&site.arguments, &callee.parameters) {
        return Fault::illegal(format!("the call does not match `{}`'s parameters", callee.name));
    }
    let base = path.base + functions[site.caller].register_count;
    let entered = enter(machine.warp, callee, base, path.mask)?;
    machine.base = base;
    for lane in lanes(path.mask) {
        machine.set(RETURN_ADDRESS, lane, path.pc as u64);
        machine.set(CALLER_ROWS, lane, path.base as u64);
        copy(machine.warp, lane, (path.base, &site.arguments), (base, &callee.parameters));
    }
    Ok(entered)
}

pub fn leave(function: usize, path: Path, machine: &mut Machine, ready: &mut Vec<Path>) {
    let module = machine.launch.module;
    for (mask, pc) in partition(machine, Source::Register(RETURN_ADDRESS), u64::MAX) {
        let Action::Call(site) = &module.code[pc as usize].action else {
            unreachable!("only calls set a return address")
        };
        // The caller's rows end where the callee's start, so one call site has one `base`.
        let saved = |machine: &Machine, register: Register, lane| {
            machine.get(Source::Register(register), lane) as usize
        };
        let base = saved(machine, CALLER_ROWS, mask.trailing_zeros() as usize);
        for lane in lanes(mask) {
            let results = &module.functions[function].results;
            copy(machine.warp, lane, (path.base, results), (base, &site.results));
            let size = saved(machine, CALLER_STACK, lane);
            machine.warp.threads[lane].stack.truncate(size);
        }
        ready.push(Path { mask, pc: pc as usize + 1, base });
    }
}
