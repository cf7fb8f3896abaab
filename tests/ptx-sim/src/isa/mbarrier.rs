//! Barriers in shared memory, which count arrivals and the bytes of asynchronous copies.

use super::decoder::{Decoded, Decoder, per_lane};
use crate::counts::Access;
use crate::error::Fault;
use crate::exec::code::{Action, Class};
use crate::exec::machine::Machine;
use crate::types::{Space, Type, from_bytes, low_bits, sign_extend, to_bytes};

/// The contents of the opaque word: 21 bits for each count, and the parity of the phase on top.
#[derive(Default)]
pub struct State {
    expected: i64,
    pub pending: i64,
    pub bytes: i64,
    parity: u64,
}

/// Changes a barrier, and moves it to its next phase when nothing is outstanding.
/// Returns the parity of the phase that it was in.
pub fn update(
    machine: &mut Machine,
    lane: usize,
    at: (Space, u64),
    change: impl FnOnce(&mut State),
) -> Result<u64, Fault> {
    let bytes = machine.access(lane, Access::Atomic, at, 8)?;
    let old = from_bytes(bytes);
    let count = |index: u32| sign_extend(old >> (21 * index), 21);
    let mut state =
        State { expected: count(0), pending: count(1), bytes: count(2), parity: old >> 63 };
    change(&mut state);
    if state.pending < 0 {
        return Fault::illegal(
            "an mbarrier has more arrivals than it expects, or was never set up",
        );
    }
    if (state.pending, state.bytes) == (0, 0) {
        (state.pending, state.parity) = (state.expected, state.parity ^ 1);
    }
    let counts = [state.bytes, state.pending, state.expected].map(|it| it as u64 & low_bits(21));
    let new = counts.into_iter().fold(state.parity, |word, count| word << 21 | count);
    to_bytes(new, bytes);
    machine.launch.changes += u64::from(new != old);
    Ok(old >> 63)
}

pub fn mbarrier(d: &mut Decoder) -> Decoded<Action> {
    let (space, _) = (d.space(), d.ty()?);
    d.ordering();
    d.ignore(&["noComplete"]);
    if d.any_of(&["test_wait", "try_wait"]).is_some() {
        // The state that an arrival returns is the parity of its phase, so both forms are alike.
        d.ignore(&["parity"]);
        let (done, place, phase) = (d.destination()?, d.place(space)?, d.source(Type::B32)?);
        let _time_limit = d.source_or(Type::B32, 0)?;
        d.class = Class::Poll;
        return Ok(per_lane(move |machine, lane| {
            let parity = update(machine, lane, place.at(machine, lane), |_| {})?;
            machine.set(done, lane, parity ^ machine.get(phase, lane));
            Ok(())
        }));
    }
    let arrival = d.any_of(&["arrive", "arrive_drop"]);
    let change: fn(&mut State, i64) =
        match (arrival, d.any_of(&["init", "inval", "expect_tx", "complete_tx"])) {
            (None, Some("init")) => {
                |it, n| *it = State { expected: n, pending: n, ..State::default() }
            }
            (None, Some("inval")) => |_, _| {},
            (None, Some("expect_tx")) => |it, n| it.bytes += n,
            (None, Some("complete_tx")) => |it, n| it.bytes -= n,
            (Some("arrive"), None) => |it, n| it.pending -= n,
            (Some("arrive"), Some("expect_tx")) => {
                |it, n| (it.pending, it.bytes) = (it.pending - 1, it.bytes + n)
            }
            (Some(_), None) => {
                |it, n| (it.pending, it.expected) = (it.pending - n, it.expected - n)
            }
            _ => return Err("this form is not modelled".into()),
        };
    let result = arrival.map(|_| d.destination()).transpose()?;
    let (place, amount) = (d.place(space)?, d.source_or(Type::B32, 1)?);
    Ok(per_lane(move |machine, lane| {
        let amount = i64::from(machine.get(amount, lane) as u32);
        let parity = update(machine, lane, place.at(machine, lane), |state| change(state, amount))?;
        result.inspect(|&register| machine.set(register, lane, parity));
        Ok(())
    }))
}
