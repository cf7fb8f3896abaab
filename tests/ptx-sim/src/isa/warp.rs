//! Shuffles, votes and the other exchanges between the lanes of a warp.

use super::atomic::combiner;
use super::decoder::{Decoded, Decoder, per_lane};
use crate::exec::code::{Action, Register, Row, Source, lanes, lanes_where};
use crate::types::Type;

/// An exchange whose last operand is its member mask. `result` gets the lanes that take part, the
/// inputs and a lane, and returns that lane's two results.
fn exchange(
    d: &mut Decoder,
    outputs: [Register; 2],
    inputs: &[Source],
    result: impl Fn(u32, &[Row], usize) -> (u64, bool) + Send + Sync + 'static,
) -> Decoded<Action> {
    d.one_of(&["sync"])?;
    let members = Some(d.source(Type::B32)?);
    Ok(d.collective(members, inputs.into(), outputs.into(), move |machine, inputs, outputs| {
        for lane in lanes(machine.mask) {
            let (value, predicate) = result(machine.mask, inputs, lane);
            (outputs[0][lane], outputs[1][lane]) = (value, predicate.into());
        }
        Ok(())
    }))
}

pub fn shuffle(d: &mut Decoder) -> Decoded<Action> {
    let (ty, mode) = (d.ty()?, d.one_of(&["up", "down", "bfly", "idx"])?);
    let upward = mode == "up";
    // From the lane, the operand and the segment mask.
    let source_lane: fn(i64, i64, i64) -> i64 = match mode {
        "up" => |lane, by, _| lane - by,
        "down" => |lane, by, _| lane + by,
        "bfly" => |lane, by, _| lane ^ by,
        _ => |lane, index, segment| lane & segment | index & !segment,
    };
    let (outputs, inputs) = (d.destination_pair()?, d.sources::<3>(ty)?);
    exchange(d, outputs, &inputs, move |_, inputs, lane| {
        let (own, control) = (lane as i64, inputs[2][lane] as i64);
        let segment = control >> 8 & 31;
        let bound = own & segment | control & 31 & !segment;
        let from = source_lane(own, inputs[1][lane] as i64 & 31, segment);
        let valid = if upward { from >= bound } else { from <= bound };
        (inputs[0][if valid { from as usize } else { lane }], valid)
    })
}

pub fn vote(d: &mut Decoder) -> Decoded<Action> {
    d.ty()?;
    let tally: fn(u32, u32) -> u64 = match d.one_of(&["all", "any", "uni", "ballot"])? {
        "all" => |yes, all| (yes == all).into(),
        "any" => |yes, _| (yes != 0).into(),
        "uni" => |yes, all| (yes == all || yes == 0).into(),
        _ => |yes, _| yes.into(),
    };
    let (outputs, vote) = (d.destination_pair()?, d.predicate()?);
    exchange(d, outputs, &[vote.source], move |mask, inputs, _| {
        (tally(lanes_where(mask, |lane| (inputs[0][lane] & 1 == 1) != vote.negated), mask), false)
    })
}

pub fn matching(d: &mut Decoder) -> Decoded<Action> {
    let (ty, any) = (d.ty()?, d.one_of(&["any", "all"])? == "any");
    let (outputs, value) = (d.destination_pair()?, d.source(ty)?);
    exchange(d, outputs, &[value], move |mask, inputs, lane| {
        let same = lanes_where(mask, |other| ty.truncate(inputs[0][other] ^ inputs[0][lane]) == 0);
        (if any || same == mask { same.into() } else { 0 }, same == mask)
    })
}

pub fn reduce(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let combine = combiner(d.one_of(&["add", "min", "max", "and", "or", "xor"])?, ty)?;
    let (outputs, value) = (d.destination_pair()?, d.source(ty)?);
    exchange(d, outputs, &[value], move |mask, inputs, _| {
        let values = lanes(mask).map(|lane| inputs[0][lane]);
        (values.reduce(|a, b| combine(a, b, false)).unwrap_or(0), false)
    })
}

pub fn elect(d: &mut Decoder) -> Decoded<Action> {
    let outputs = d.destination_pair()?;
    exchange(d, outputs, &[], |mask, _, lane| {
        (mask.trailing_zeros().into(), lane as u32 == mask.trailing_zeros())
    })
}

pub fn active_mask(d: &mut Decoder) -> Decoded<Action> {
    let (_, destination) = (d.ty()?, d.destination()?);
    Ok(per_lane(move |machine, lane| {
        machine.set(destination, lane, machine.mask.into());
        Ok(())
    }))
}
