//! `atom` and `red`.

use super::arithmetic::{Mode, pick};
use super::decoder::{Decoded, Decoder, per_lane};
use super::operands::{destination_rows, source_rows};
use crate::counts::Access;
use crate::exec::code::{Action, Class};
use crate::exec::memory::from_generic;
use crate::float::{Format, Rounding};
use crate::types::{Space, Type, from_bytes, low_bits, to_bytes};

/// Combines the old value with the operand, given whether they are in global memory.
pub type Combine = Box<dyn Fn(u64, u64, bool) -> u64 + Send + Sync>;

pub fn combiner(name: &str, ty: Type) -> Decoded<Combine> {
    let least = name == "min";
    if let (Some(mode), "add" | "min" | "max") = (Mode::plain(ty), name) {
        let adds = name == "add";
        return Ok(Box::new(move |old, operand, global| {
            // `add.f32` flushes subnormal numbers in global memory, but not in shared memory.
            let mode = Mode { flushes: global && mode.format == Format::F32, ..mode };
            ty.each([old, operand], |x| {
                let [a, b] = x.map(|bits| mode.read(bits));
                let value = if adds { a + b } else { pick(least, false, a, b) };
                mode.finish(mode.format.encode(value, Rounding::Nearest))
            })
        }));
    }
    let value = move |bits| ty.integer(bits);
    Ok(match name {
        "add" => Box::new(|a, b, _| a.wrapping_add(b)),
        "and" => Box::new(|a, b, _| a & b),
        "or" => Box::new(|a, b, _| a | b),
        "xor" => Box::new(|a, b, _| a ^ b),
        "exch" | "cas" => Box::new(|_, b, _| b),
        "min" | "max" => {
            Box::new(move |a, b, _| if (value(a) < value(b)) == least { a } else { b })
        }
        "inc" => Box::new(move |a, b, _| if value(a) >= value(b) { 0 } else { a + 1 }),
        "dec" => Box::new(move |a, b, _| if a == 0 || value(a) > value(b) { b } else { a - 1 }),
        _ => return Err(format!("`.{name}` is not modelled")),
    })
}

pub fn update(d: &mut Decoder) -> Decoded<Action> {
    let (space, ty, count) = (d.space(), d.ty()?, d.count('v'));
    d.ordering();
    d.ignore(&["noftz"]);
    let name = d.one_of(&["add", "and", "or", "xor", "exch", "cas", "min", "max", "inc", "dec"])?;
    let combine = combiner(name, ty)?;
    let results = if d.name == "atom" { d.destination_list()? } else { Vec::new() };
    let ((results, each), place) = (destination_rows(results, ty), d.place(space)?);
    let expected = if name == "cas" { source_rows(d.source_list(ty)?, ty)?.0 } else { Vec::new() };
    let (operands, _) = source_rows(d.source_list(ty)?, ty)?;
    d.cache_hints()?;
    let size = ty.bytes() * count;
    if operands.len() * each != size || size > 16 {
        return Err("its vector is malformed".into());
    }
    d.class = Class::Poll;
    Ok(per_lane(move |machine, lane| {
        let at = place.at(machine, lane);
        let global = [Space::Global, Space::Generic].contains(&at.0)
            && from_generic(at.1).0 == Space::Global;
        let (mut old, mut new) = ([0; 16], [0; 16]);
        old[..size].copy_from_slice(machine.access(lane, Access::Atomic, at, size)?);
        let parts = || old.chunks(each).map(from_bytes);
        let operand = |source| machine.get(source, lane) & low_bits(8 * each as u32);
        for ((bytes, old), &source) in new.chunks_mut(each).zip(parts()).zip(&operands) {
            to_bytes(combine(old, operand(source), global), bytes);
        }
        if new != old && expected.iter().zip(parts()).all(|(&source, old)| operand(source) == old) {
            machine.bytes(lane, at, size)?.copy_from_slice(&new[..size]);
            machine.launch.changes += 1;
        }
        results.iter().zip(parts()).for_each(|(&register, old)| machine.set(register, lane, old));
        Ok(())
    }))
}
