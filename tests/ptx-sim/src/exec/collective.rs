//! Brings together the lanes of a shuffle, a vote, a barrier or a matrix operation.

use super::code::{Action, Collective, JUNK, lanes};
use super::machine::Machine;
use super::paths::{Path, partition};
use crate::error::Fault;
use crate::load::Module;

fn operation<'m>(module: &'m Module, path: &Path) -> &'m Collective {
    match &module.code[path.pc].action {
        Action::Collective(operation) => operation,
        _ => unreachable!("paths gather only at collective operations"),
    }
}

/// Carries out every operation whose members have all arrived, and moves them to `ready`.
pub fn release(
    gathering: &mut Vec<Path>,
    machine: &mut Machine,
    ready: &mut Vec<Path>,
) -> Result<(), Fault> {
    let module = machine.launch.module;
    // Lanes belong together when they name the same members at the same kind of operation.
    let mut parties: Vec<(&str, u32, Vec<Path>)> = Vec::new();
    for path in gathering.drain(..) {
        let operation = operation(module, &path);
        (machine.mask, machine.base) = (path.mask, path.base);
        for (mask, members) in partition(machine, operation.members, u32::MAX.into()) {
            let (key, part) = ((operation.kind.as_str(), members as u32), Path { mask, ..path });
            if mask & !key.1 != 0 {
                return Fault::illegal(format!("a lane is not in its member mask {members:#x}"));
            }
            match parties.iter_mut().find(|party| (party.0, party.1) == key) {
                Some(party) => party.2.push(part),
                None => parties.push((key.0, key.1, vec![part])),
            }
        }
    }
    for (_, members, paths) in parties {
        let present = paths.iter().fold(0, |mask, path| mask | path.mask);
        if present == members & machine.warp.alive {
            exchange(&paths, present, machine)?;
            ready.extend(paths.iter().map(|path| Path { pc: path.pc + 1, ..*path }));
        } else {
            gathering.extend(paths);
        }
    }
    Ok(())
}

fn exchange(paths: &[Path], present: u32, machine: &mut Machine) -> Result<(), Fault> {
    let module = machine.launch.module;
    let first = operation(module, &paths[0]);
    let mut inputs = vec![[JUNK; 32]; first.inputs.len()];
    for path in paths {
        let own = operation(module, path);
        if (first.aligned || own.aligned) && path.pc != paths[0].pc {
            let [a, b] = [&paths[0], path].map(|path| module.code[path.pc].line);
            return Fault::illegal(format!(
                "an aligned operation finds its warp divided between lines {a} and {b}"
            ));
        }
        machine.base = path.base;
        for (gathered, &source) in inputs.iter_mut().zip(&own.inputs) {
            let row = machine.row(source);
            lanes(path.mask).for_each(|lane| gathered[lane] = row[lane]);
        }
    }
    let mut outputs = vec![[JUNK; 32]; first.outputs.len()];
    machine.mask = present;
    (first.exchange)(machine, &inputs, &mut outputs)?;
    for path in paths {
        (machine.mask, machine.base) = (path.mask, path.base);
        for (&register, row) in operation(module, path).outputs.iter().zip(&outputs) {
            machine.set_row(register, row);
        }
    }
    Ok(())
}
