//! `mov`, and conversions between address spaces.

use super::decoder::{Decoded, Decoder, lanewise, per_lane};
use super::operands::{destination_rows, elements, source_rows};
use crate::exec::code::{Action, Address, Class, Register};
use crate::exec::memory::{RANK_SHIFT, from_generic, window};
use crate::load::Binding;
use crate::syntax::Operand;
use crate::types::{Space, Type, low_bits};

pub fn mov(d: &mut Decoder) -> Decoded<Action> {
    let (ty, destinations) = (d.ty()?, d.destination_list()?);
    let first = *destinations.first().ok_or("it has no destination")?;
    match d.peek() {
        Some(Operand::List(_)) => {}
        _ if destinations.len() > 1 || ty.bits == 128 => {}
        Some(Operand::Name("%clock" | "%clock64" | "%globaltimer" | "%globaltimer_lo", 0)) => {
            d.operand()?;
            return Ok(per_lane(move |machine, lane| {
                machine.set(first, lane, machine.launch.counts.warp_instructions);
                Ok(())
            }));
        }
        Some(&Operand::Name(name, _))
            if !matches!(d.binding(name), Ok(Binding::Register(..)) | Err(_)) =>
        {
            d.class = Class::Copy;
            let operand = d.operand()?;
            return Ok(offset_address(first, d.address_of(operand)?.0, 0));
        }
        _ => {
            d.class = Class::Copy;
            return Ok(lanewise(first, d.sources(ty)?, |[a]| a));
        }
    }
    repack(d, ty, destinations)
}

/// Packs registers into one, or unpacks one.
fn repack(d: &mut Decoder, ty: Type, destinations: Vec<Register>) -> Decoded<Action> {
    let bits = ty.bits * ty.count;
    let part = |count: usize| Type { bits: bits / count as u32, count: 1, ..ty };
    let count = d.peek().map_or(1, |operand| elements(operand).len().max(1));
    let (sources, source_size) = source_rows(d.source_list(part(count))?, part(count))?;
    let destination_type = part(destinations.len());
    let (destinations, destination_size) = destination_rows(destinations, destination_type);
    // Whole 32-bit registers only change their names.
    if source_size.min(destination_size) >= 4 {
        d.class = Class::Copy;
    }
    Ok(per_lane(move |machine, lane| {
        let mut whole = 0u128;
        for (index, &source) in sources.iter().enumerate() {
            let value = machine.get(source, lane) & low_bits(8 * source_size as u32);
            whole |= u128::from(value) << (8 * source_size * index);
        }
        for (index, &destination) in destinations.iter().enumerate() {
            machine.set(destination, lane, (whole >> (8 * destination_size * index)) as u64);
        }
        Ok(())
    }))
}

fn offset_address(destination: Register, address: Address, by: u64) -> Action {
    let Address { base, offset, wrap } = address;
    lanewise(destination, [base], move |[a]| {
        (a.wrapping_add_signed(offset) & wrap).wrapping_add(by)
    })
}

pub fn convert_address(d: &mut Decoder) -> Decoded<Action> {
    let (to_space, space, _) = (d.flag("to"), d.space(), d.ty()?);
    let (destination, operand) = (d.destination()?, d.operand()?);
    let (mut address, home) = d.address_of(operand)?;
    if space == Space::Global {
        d.class = Class::Copy;
    } else if !to_space {
        address.wrap &= low_bits(32);
    }
    let start = window(home.unwrap_or(space));
    Ok(offset_address(destination, address, if to_space { start.wrapping_neg() } else { start }))
}

pub fn is_in_space(d: &mut Decoder) -> Decoded<Action> {
    let (wanted, destination, source) = (d.space(), d.destination()?, d.source(Type::B64)?);
    Ok(per_lane(move |machine, lane| {
        let (space, address) = from_generic(machine.get(source, lane));
        let inside = match (wanted, space) {
            (Space::Shared, Space::Cluster) => machine.split_shared(address).0 == machine.warp.rank,
            // The window of kernel parameters is part of the global one.
            (Space::Global, Space::Param) => true,
            _ => wanted == space,
        };
        machine.set(destination, lane, inside.into());
        Ok(())
    }))
}

/// `mapa` and `getctarank`. The shared window is aligned, so both work alike on generic addresses.
pub fn map_address(d: &mut Decoder) -> Decoded<Action> {
    const RANK_FIELD: u64 = 31 << RANK_SHIFT;
    let (_, ty, destination) = (d.space(), d.ty()?, d.destination()?);
    let address = d.source(ty)?;
    if d.name == "mapa" {
        return Ok(lanewise(destination, [address, d.source(Type::B32)?], |[address, rank]| {
            address & !RANK_FIELD | rank.wrapping_add(1) << RANK_SHIFT & RANK_FIELD
        }));
    }
    Ok(per_lane(move |machine, lane| {
        let (rank, _) = machine.split_shared(machine.get(address, lane) & RANK_FIELD);
        machine.set(destination, lane, rank as u64);
        Ok(())
    }))
}
