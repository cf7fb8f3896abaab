//! Stand-ins for textures and surfaces, which show whether two programs use them alike.
//!
//! A texture is a smooth function of the opcode, the handles and the coordinates, so a rounding
//! difference in a coordinate stays small. A surface is an unbounded store of bytes, zero at first.

use super::decoder::{Decoded, Decoder, per_lane};
use crate::exec::code::{Action, Source};
use crate::exec::machine::Machine;
use crate::float::Rounding;
use crate::types::{Type, from_bytes};

/// Takes the geometry, and returns how many coordinates it has. More may be given, as padding.
fn dimensions(d: &mut Decoder) -> Decoded<usize> {
    let count = d.take(|geometry| match geometry {
        "1d" => Some(1),
        "2d" | "a1d" => Some(2),
        "3d" | "a2d" | "cube" => Some(3),
        "acube" => Some(4),
        _ => None,
    });
    count.ok_or_else(|| "its geometry is not modelled".into())
}

pub fn sample(d: &mut Decoder) -> Decoded<Action> {
    let (result, layered) =
        (d.ty()?, d.modifiers().any(|it| ["a1d", "a2d", "acube"].contains(&it)));
    let is_query = d.name.ends_with('q');
    let (ty, used) = if is_query { (Type::S32, 0) } else { (d.ty()?, dimensions(d)?) };
    let outputs = d.destination_list()?;
    let (handles, coordinates) = d.handles_and_coordinates(ty)?;
    let mut inputs: Vec<(Source, Type)> = handles.into_iter().map(|it| (it, Type::S32)).collect();
    for (index, coordinate) in coordinates.into_iter().take(used).enumerate() {
        inputs.push((coordinate, if layered && index == 0 { Type::S32 } else { ty }));
    }
    while d.has_operand() {
        inputs.extend(d.source_list(ty)?.into_iter().take(used.max(1)).map(|it| (it, ty)));
    }
    d.ignore_the_rest();
    let seed =
        d.opcode().bytes().fold(0u16, |hash, c| hash.wrapping_mul(31).wrapping_add(c.into()));
    Ok(per_lane(move |machine, lane| {
        if let Some(texture) = machine.launch.memory.textures.get(&machine.get(inputs[0].0, lane)) {
            let place =
                inputs[1..].iter().map(|&(source, ty)| ty.number(machine.get(source, lane)));
            let texel = texture.fetch(&place.collect::<Vec<_>>(), layered);
            outputs.iter().zip(texel).for_each(|(&to, bits)| machine.set(to, lane, bits.into()));
            return Ok(());
        }
        let weighted = inputs.iter().zip(2..).map(|(&(source, ty), weight)| {
            ty.number(machine.get(source, lane)) * f64::from(weight).sqrt()
        });
        let phase = f64::from(seed) + weighted.sum::<f64>();
        for (&output, channel) in outputs.iter().zip(0..) {
            let level = 0.5 + 0.5 * (phase + f64::from(channel)).sin();
            let float = result.format().map(|format| format.encode(level, Rounding::Nearest));
            machine.set(output, lane, float.unwrap_or((level * 255.0) as u64));
        }
        Ok(())
    }))
}

pub fn surface(d: &mut Decoder) -> Decoded<Action> {
    d.one_of(&["b"])?;
    d.ignore(&["trap", "clamp", "zero", "v2", "v4"]);
    let (ty, used) = (d.ty()?, dimensions(d)?);
    let layered = d.opcode().contains(".a");
    let outputs = if d.name == "suld" { d.destination_list()? } else { Vec::new() };
    let (handles, mut coordinates) = d.handles_and_coordinates(Type::S32)?;
    let values = if d.name == "sust" { d.source_list(ty)? } else { Vec::new() };
    d.cache_hints()?;
    coordinates.truncate(used);
    if layered && !coordinates.is_empty() {
        coordinates.rotate_left(1);
    }
    // The keys of the bytes of element `index`. The x coordinate counts bytes.
    let keys = move |machine: &Machine, lane, index: usize| {
        let axis = |axis| coordinates.get(axis).map_or(0, |&it| machine.get(it, lane) as u32);
        let (handle, [x, y, z]) = (machine.get(handles[0], lane), [0, 1, 2].map(axis));
        let offsets = index * ty.bytes()..(index + 1) * ty.bytes();
        offsets.map(move |offset| (handle, [z, y, x.wrapping_add(offset as u32)]))
    };
    Ok(per_lane(move |machine, lane| {
        for (index, &value) in values.iter().enumerate() {
            let bytes = keys(machine, lane, index).zip(machine.get(value, lane).to_le_bytes());
            machine.launch.memory.surfaces.extend(bytes);
        }
        let surfaces = &machine.launch.memory.surfaces;
        let element = |index| {
            let bytes =
                keys(machine, lane, index).map(|key| surfaces.get(&key).map_or(0, |&it| it));
            from_bytes(&bytes.collect::<Vec<u8>>())
        };
        let loaded: Vec<u64> = (0..outputs.len()).map(element).collect();
        outputs.iter().zip(loaded).for_each(|(&output, value)| machine.set(output, lane, value));
        Ok(())
    }))
}
