//! Barriers of a warp, a block and a cluster.

use super::decoder::{Decoded, Decoder, nothing, per_lane};
use crate::error::Fault;
use crate::exec::barrier::Votes;
use crate::exec::code::{Action, Predicate, SINK, lanes, lanes_where};
use crate::exec::machine::Machine;
use crate::types::Type;

pub fn barrier(d: &mut Decoder) -> Decoded<Action> {
    if d.flag("warp") {
        d.one_of(&["sync"])?;
        let members = d.source(Type::B32)?;
        Ok(d.collective(Some(members), Vec::new(), Vec::new(), |_, _, _| Ok(())))
    } else if d.flag("cluster") {
        cluster(d)
    } else {
        block(d)
    }
}

/// The lanes of a warp gather, the warp arrives as one, and then it waits for the other warps.
fn block(d: &mut Decoder) -> Decoded<Action> {
    d.ignore(&["cta"]);
    let aligned = d.flag("aligned") || d.name == "bar";
    let kind = d.one_of(&["sync", "arrive", "red"])?;
    let (reduces, waits) = (kind == "red", kind != "arrive");
    let (mut result, mut reduce): (_, fn(Votes) -> u64) = (SINK, |_| 0);
    if reduces {
        reduce = match d.one_of(&["popc", "and", "or"])? {
            "popc" => |votes| votes.yes.into(),
            "and" => |votes| (votes.yes == votes.all).into(),
            _ => |votes| (votes.yes > 0).into(),
        };
        d.ty()?;
        result = d.destination()?;
    }
    let id = d.source(Type::B32)?;
    let counted = d.operands_left() > usize::from(reduces);
    let threads = if counted { d.source(Type::B32)? } else { id };
    let vote = if reduces { d.predicate()? } else { Predicate { source: id, negated: false } };
    if waits {
        d.follow_up = Some(Action::Wait(Box::new(move |machine| {
            let block = &machine.cluster.barriers.blocks[machine.warp.rank];
            let votes = block.released[machine.warp.index];
            votes.inspect(|&votes| machine.set_row(result, &[reduce(votes); 32])).is_some()
        })));
    }
    let members = (!aligned).then(|| d.scope.constant(u32::MAX.into()));
    let inputs = vec![id, threads, vote.source];
    Ok(d.collective(members, inputs, Vec::new(), move |machine, inputs, _| {
        let first = machine.mask.trailing_zeros() as usize;
        let [id, threads] = [0, 1].map(|input| inputs[input][first] as u32);
        if lanes(machine.mask).any(|lane| inputs[0][lane] as u32 != id) {
            return Fault::illegal("the lanes of a warp wait at different barriers");
        }
        let yes = lanes_where(machine.mask, |lane| (inputs[2][lane] & 1 == 1) != vote.negated);
        let votes = Votes { yes: yes.count_ones(), all: machine.mask.count_ones() };
        let block = &mut machine.cluster.barriers.blocks[machine.warp.rank];
        block.arrive(id, counted.then_some(threads), votes, waits.then_some(machine.warp.index))
    }))
}

fn cluster(d: &mut Decoder) -> Decoded<Action> {
    d.ordering();
    d.ignore(&["aligned"]);
    if d.one_of(&["arrive", "wait"])? == "wait" {
        d.follow_up = Some(Action::Wait(Box::new(cluster_is_complete)));
        return Ok(nothing());
    }
    Ok(per_lane(|machine, lane| {
        let barriers = &mut machine.cluster.barriers;
        if machine.warp.threads[lane].cluster_arrival.replace(barriers.phase).is_some() {
            return Fault::illegal("a second arrival at the cluster barrier, with no wait between");
        }
        barriers.arrive_at_cluster();
        Ok(())
    }))
}

fn cluster_is_complete(machine: &mut Machine) -> bool {
    let (threads, phase) = (&mut machine.warp.threads, machine.cluster.barriers.phase);
    let complete =
        lanes(machine.mask).all(|lane| threads[lane].cluster_arrival.is_some_and(|it| it < phase));
    if complete {
        lanes(machine.mask).for_each(|lane| threads[lane].cluster_arrival = None);
    }
    complete
}
