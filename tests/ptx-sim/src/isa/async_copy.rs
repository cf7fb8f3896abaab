//! `cp.async`. Plain copies land only when they are waited for, which exposes a missing wait.
//! Bulk copies land at once.

use super::decoder::{Decoded, Decoder, nothing, per_lane};
use super::mbarrier;
use super::wgmma::swizzle;
use crate::counts::Access;
use crate::error::Fault;
use crate::exec::code::{Action, Source};
use crate::exec::machine::Machine;
use crate::load::Binding;
use crate::syntax::Operand;
use crate::types::{Space, Type, from_bytes};

pub fn copy(d: &mut Decoder) -> Decoded<Action> {
    d.one_of(&["async"])?;
    if d.flag("bulk") {
        return bulk(d);
    }
    Ok(match d.any_of(&["commit_group", "wait_group", "wait_all", "mbarrier"]) {
        Some("commit_group") => per_lane(|machine, lane| {
            machine.warp.threads[lane].committed_groups += 1;
            Ok(())
        }),
        Some("wait_group") => {
            let pending = d.immediate()? as u64;
            per_lane(move |machine, lane| {
                let committed = machine.warp.threads[lane].committed_groups;
                land(machine, lane, committed.saturating_sub(pending))
            })
        }
        Some("wait_all") => per_lane(|machine, lane| land(machine, lane, u64::MAX)),
        Some(_) => {
            d.one_of(&["arrive"])?;
            let (space, _, arrivals) = (d.space(), d.ty()?, i64::from(d.flag("noinc")));
            let barrier = d.place(space)?;
            per_lane(move |machine, lane| {
                land(machine, lane, u64::MAX)?;
                let at = barrier.at(machine, lane);
                mbarrier::update(machine, lane, at, |state| state.pending -= arrivals).map(drop)
            })
        }
        None => start(d)?,
    })
}

fn start(d: &mut Decoder) -> Decoded<Action> {
    let (to, from) = (d.space(), d.space());
    let (to, from, size) = (d.place(to)?, d.place(from)?, d.immediate()? as usize);
    let has_policy = d.modifiers().any(|modifier| modifier == "L2::cache_hint");
    // The next operand says how many bytes to read, or as a predicate that none are.
    let is_predicate = matches!(d.peek(), Some(&Operand::Name(name, _))
        if matches!(d.binding(name), Ok(Binding::Register(_, Type::PRED))));
    let limit =
        (d.operands_left() > usize::from(has_policy)).then(|| d.source(Type::B32)).transpose()?;
    d.cache_hints()?;
    Ok(per_lane(move |machine, lane| {
        let read = match limit.map(|limit| machine.get(limit, lane)) {
            None => size,
            Some(ignored) if is_predicate => size * (!ignored & 1) as usize,
            Some(limit) => size.min(limit as u32 as usize),
        };
        let (mut data, source) = (vec![0; size], from.at(machine, lane));
        if read == size {
            data.copy_from_slice(machine.access(lane, Access::Load, source, size)?);
        } else if read > 0 {
            data[..read].copy_from_slice(machine.bytes(lane, source, read)?);
        }
        let target = to.at(machine, lane);
        machine.access(lane, Access::Store, target, size)?;
        let thread = &mut machine.warp.threads[lane];
        thread.copies.push_back((thread.committed_groups, target.1, data));
        Ok(())
    }))
}

/// Completes the copies of the groups before `end`.
fn land(machine: &mut Machine, lane: usize, end: u64) -> Result<(), Fault> {
    while let Some((_, address, data)) =
        machine.warp.threads[lane].copies.pop_front_if(|it| it.0 < end)
    {
        machine.bytes(lane, (Space::Shared, address), data.len())?.copy_from_slice(&data);
    }
    Ok(())
}

fn bulk(d: &mut Decoder) -> Decoded<Action> {
    if d.any_of(&["commit_group", "wait_group", "prefetch"]).is_some() {
        d.ignore_the_rest();
        return Ok(nothing());
    }
    let (to, from) = (d.space(), d.space());
    let signals = d.one_of(&["mbarrier::complete_tx::bytes", "bulk_group"])? != "bulk_group";
    let to = d.place(to)?;
    let fetch: Box<Fetch> = if d.flag("tensor") {
        d.ignore(&["tile", "1d", "2d", "3d", "4d"]);
        let (map, corner) = d.handles_and_coordinates(Type::S32)?;
        Box::new(move |machine, lane| tensor_box(machine, lane, map[0], &corner))
    } else {
        let (from, size) = (d.place(from)?, d.source(Type::B32)?);
        Box::new(move |machine, lane| {
            let (at, size) = (from.at(machine, lane), machine.get(size, lane) as u32);
            Ok((machine.bytes(lane, at, size as usize)?.to_vec(), 0))
        })
    };
    let barrier = signals.then(|| d.place(Space::Cluster)).transpose()?;
    d.cache_hints()?;
    Ok(per_lane(move |machine, lane| {
        let ((data, span), (space, start)) = (fetch(machine, lane)?, to.at(machine, lane));
        for (chunk, address) in data.chunks(16).zip((start..).step_by(16)) {
            let target =
                machine.access(lane, Access::Store, (space, swizzle(address, span)), 16)?;
            target[..chunk.len()].copy_from_slice(chunk);
        }
        if let Some(at) = barrier.map(|barrier| barrier.at(machine, lane)) {
            mbarrier::update(machine, lane, at, |state| state.bytes -= data.len() as i64)?;
        }
        Ok(())
    }))
}

/// Gives the bytes of a bulk copy, and the span of its swizzle.
type Fetch = dyn Fn(&mut Machine, usize) -> Result<(Vec<u8>, u64), Fault> + Send + Sync;

/// Reads a box of a tensor, with zeros outside it. The driver's tensor maps are opaque, so the
/// simulator has its own: 64-bit words for the address and the swizzle's span, then for each
/// dimension its size, its stride in bytes and the size of the box.
fn tensor_box(
    machine: &mut Machine,
    lane: usize,
    map: Source,
    corner: &[Source],
) -> Result<(Vec<u8>, u64), Fault> {
    let map = machine.bytes(lane, (Space::Generic, machine.get(map, lane)), 128)?;
    let words: Vec<u64> = map.chunks(8).map(from_bytes).collect();
    let mut addresses = vec![Some(words[0])];
    for (&[size, stride, extent], &start) in words[2..].as_chunks().0.iter().zip(corner) {
        if extent > 256 || words[3] > 8 {
            return Fault::illegal("the tensor map is not in the simulator's format");
        }
        let start = machine.get(start, lane) as i32 as u64;
        let indices =
            (0..extent).map(|step| Some(start.wrapping_add(step)).filter(|&it| it < size));
        let slice =
            |index: Option<u64>| addresses.iter().map(move |&inner| Some(inner? + index? * stride));
        addresses = indices.flat_map(slice).collect();
    }
    let size = words[3] as usize;
    let mut data = Vec::new();
    for address in addresses {
        match address {
            Some(address) => data.extend(&*machine.bytes(lane, (Space::Global, address), size)?),
            None => data.resize(data.len() + size, 0),
        }
    }
    Ok((data, words[1]))
}
