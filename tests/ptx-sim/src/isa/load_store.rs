//! Loads, stores and the dynamic stack.

use super::decoder::{Decoded, Decoder, per_lane};
use super::operands::{Place, destination_rows, source_rows};
use crate::counts::Access;
use crate::error::Fault;
use crate::exec::code::{Action, Class, JUNK};
use crate::exec::machine::Machine;
use crate::exec::memory::FIRST_LOCAL;
use crate::load::Binding;
use crate::syntax::Operand;
use crate::types::{Space, Type, from_bytes, to_bytes};

/// The widest vector, in bytes.
const WIDEST: usize = 32;

/// The memory that a load or a store touches.
#[derive(Clone, Copy)]
struct Target {
    place: Place,
    size: usize,
    /// A widened load may reach past its object. Only this many bytes must exist.
    used: usize,
    /// For a named parameter in the frame: the offset into it, and its size.
    parameter: Option<(i64, usize)>,
}

impl Target {
    fn decode(d: &mut Decoder, space: Space, size: usize) -> Decoded<Self> {
        if size > WIDEST || !size.is_power_of_two() {
            return Err(format!("there are no accesses of {size} bytes"));
        }
        let mut parameter = None;
        if let Some(Operand::Address(parts)) = d.peek()
            && let [Operand::Name(name, offset)] = **parts
        {
            match d.binding(name)? {
                Binding::Frame(Space::Param, slot) => parameter = Some((offset, slot.size)),
                Binding::KernelParameter(_) => d.class = Class::Copy,
                _ => {}
            }
        }
        let last_used = d.instruction.used_bytes.and_then(u64::checked_ilog2);
        let used = last_used.map_or(size, |last| size.min(last as usize + 1));
        Ok(Self { place: d.place(space)?, size, used, parameter })
    }

    #[inline]
    fn bytes<'r>(
        self,
        machine: &'r mut Machine,
        lane: usize,
        access: Access,
    ) -> Result<&'r mut [u8], Fault> {
        let (at, size) = (self.place.at(machine, lane), self.size);
        let Some((offset, limit)) = self.parameter else {
            let at = machine.admit(access, at, size)?;
            return machine.bytes(lane, at, self.used);
        };
        // These travel in registers on a GPU, so their alignment does not matter.
        if offset < 0 || offset as usize + self.used > limit {
            return Err(Fault::OutOfBounds { space: Space::Param, address: offset as u64, size });
        }
        machine.launch.counts.record(Space::Param, access, size);
        machine.bytes(lane, at, self.used)
    }
}

pub fn transfer(d: &mut Decoder) -> Decoded<Action> {
    let (space, ty, count, ordered) = (d.space(), d.ty()?, d.count('v'), d.ordering());
    let size = ty.bytes() * count;
    let (action, moved) = if d.name == "st" {
        store(d, space, ty, size)?
    } else {
        d.class = if ordered { Class::Poll } else { Class::Plain };
        load(d, space, ty, size)?
    };
    d.cache_hints()?;
    if moved == size { Ok(action) } else { Err(format!("it needs {count} registers")) }
}

/// Returns the action, and the bytes that its registers hold.
fn load(d: &mut Decoder, space: Space, ty: Type, size: usize) -> Decoded<(Action, usize)> {
    let (registers, each) = destination_rows(d.destination_list()?, ty);
    let (target, moved) = (Target::decode(d, space, size)?, registers.len() * each);
    let extend = move |bytes: &[u8]| match from_bytes(bytes) {
        value if ty.is_signed() => ty.extend(value),
        value => value,
    };
    let action = per_lane(move |machine, lane| {
        let bytes = target.bytes(machine, lane, Access::Load)?;
        if let [only] = *registers {
            let value = extend(bytes);
            machine.set(only, lane, value);
            return Ok(());
        }
        let mut copy = [JUNK as u8; WIDEST];
        copy[..bytes.len()].copy_from_slice(bytes);
        for (&register, bytes) in registers.iter().zip(copy.chunks(each)) {
            machine.set(register, lane, extend(bytes));
        }
        Ok(())
    });
    Ok((action, moved))
}

fn store(d: &mut Decoder, space: Space, ty: Type, size: usize) -> Decoded<(Action, usize)> {
    let target = Target::decode(d, space, size)?;
    let (sources, each) = source_rows(d.source_list(ty)?, ty)?;
    let moved = sources.len() * each;
    let action = per_lane(move |machine, lane| {
        let mut copy = [0; WIDEST];
        for (&source, bytes) in sources.iter().zip(copy.chunks_mut(each)) {
            to_bytes(machine.get(source, lane), bytes);
        }
        target.bytes(machine, lane, Access::Store)?.copy_from_slice(&copy[..target.used]);
        Ok(())
    });
    Ok((action, moved))
}

pub fn stack(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    if d.name == "stackrestore" {
        let saved = d.source(ty)?;
        return Ok(per_lane(move |machine, lane| {
            let size =
                u64::from(machine.get(saved, lane) as u32).wrapping_sub(FIRST_LOCAL) as usize;
            let stack = &mut machine.warp.threads[lane].stack;
            if size > stack.len() {
                return Fault::illegal("stackrestore of a pointer that stacksave did not give");
            }
            stack.truncate(size);
            Ok(())
        }));
    }
    // `stacksave` is an allocation of nothing.
    let (destination, size) = (d.destination()?, d.source_or(ty, 0)?);
    let asked = if d.has_operand() { d.immediate()? as usize } else { 0 };
    let alignment = if d.name == "alloca" { asked.max(8) } else { 1 };
    Ok(per_lane(move |machine, lane| {
        let size = ty.truncate(machine.get(size, lane)) as usize;
        let address = machine.warp.threads[lane].push(size, alignment)?;
        machine.set(destination, lane, address);
        Ok(())
    }))
}
