//! The functions that the driver supplies.

use super::call::frame_start;
use super::code::{Call, JUNK};
use super::machine::Machine;
use super::printf;
use crate::error::Fault;
use crate::types::{from_bytes, to_bytes};

/// The driver's default.
const HEAP_SIZE: u64 = 8 << 20;

pub fn call(name: &str, site: &Call, machine: &mut Machine, lane: usize) -> Result<(), Fault> {
    let start = frame_start(machine.warp, machine.base, lane);
    let frame = &machine.warp.threads[lane].stack[start..];
    let arguments = site.arguments.iter().map(|it| &frame[it.offset..][..it.size.min(8)]);
    let arguments: Vec<u64> = arguments.map(from_bytes).collect();
    let result = match (name, arguments.as_slice()) {
        ("vprintf", [0, _]) => u64::MAX,
        ("vprintf", &[format, values]) => printf::print(machine, lane, format, values)?,
        ("malloc", &[size]) => malloc(machine, size),
        ("free", &[address]) => free(machine, address)?,
        ("__assertfail", &[message, file, line, function, _]) => {
            let mut text = |address| match address {
                0 => Ok(String::new()),
                _ => Ok(String::from_utf8_lossy(&machine.string(lane, address, 4096)?).into()),
            };
            let location = format!("{}:{line}: {}", text(file)?, text(function)?);
            return Err(Fault::Assert { message: text(message)?, location });
        }
        _ => return Err(Fault::UndefinedFunction(name.into())),
    };
    if let Some(slot) = site.results.first() {
        let stack = &mut machine.warp.threads[lane].stack;
        to_bytes(result, &mut stack[start + slot.offset..][..slot.size.min(8)]);
    }
    Ok(())
}

fn malloc(machine: &mut Machine, size: u64) -> u64 {
    let memory = &mut *machine.launch.memory;
    if size > HEAP_SIZE - memory.heap.values().sum::<u64>() {
        return 0;
    }
    let address = memory.global.add(vec![JUNK as u8; size as usize], 16);
    memory.heap.insert(address, size);
    address
}

fn free(machine: &mut Machine, address: u64) -> Result<u64, Fault> {
    let memory = &mut *machine.launch.memory;
    if address != 0 && memory.heap.remove(&address).is_none() {
        return Fault::illegal(format!("free of {address:#x}, which is not from malloc"));
    }
    memory.global.remove(address);
    Ok(0)
}
