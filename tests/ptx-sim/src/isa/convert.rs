//! `cvt`.

use super::arithmetic::{Mode, rounding};
use super::decoder::{Decoded, Decoder};
use crate::exec::code::Action;
use crate::float::{Format, Rounding};
use crate::types::Type;

pub fn convert(d: &mut Decoder) -> Decoded<Action> {
    let (to, from) = (d.ty()?, d.ty()?);
    let (flushes, saturates, rectifies) = (d.flag("ftz"), d.flag("sat"), d.flag("relu"));
    let mode = |ty| {
        let plain = Mode::plain(ty)?;
        Some(Mode {
            flushes: flushes && plain.format == Format::F32,
            saturates,
            rectifies,
            ..plain
        })
    };
    match (mode(to), mode(from)) {
        (None, None) if saturates => d.map(from, move |[a]| to.saturate(from.integer(a))),
        (None, None) => d.map(from, move |[a]| to.extend(from.extend(a))),
        (Some(to), None) => {
            let rounding = rounding(d, "").ok_or("it needs a rounding mode")?;
            d.map(from, move |[a]| to.finish(to.format.encode_integer(from.integer(a), rounding)))
        }
        (None, Some(from)) => to_integer(d, to, from),
        (Some(to), Some(from)) => between_floats(d, to, from),
    }
}

fn round_to_integer(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::Nearest => value.round_ties_even(),
        Rounding::NearestAway => value.round(),
        Rounding::Zero => value.trunc(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
    }
}

fn to_integer(d: &mut Decoder, to: Type, from: Mode) -> Decoded<Action> {
    let rounding = rounding(d, "i").ok_or("it needs an integer rounding mode")?;
    let wide = from.format == Format::F64 || to.bits == 64;
    let of_nan = to.extend(u64::from(wide) << (to.bits - 1));
    d.map(from.ty, move |[a]| match from.read(a) {
        value if value.is_nan() => of_nan,
        value => to.saturate(round_to_integer(value, rounding) as i128),
    })
}

fn between_floats(d: &mut Decoder, to: Mode, from: Mode) -> Decoded<Action> {
    let (integral, rounding) = (rounding(d, "i"), rounding(d, "").unwrap_or(Rounding::Nearest));
    let limit =
        if d.flag("satfinite") { to.format.decode(to.format.largest()) } else { f64::INFINITY };
    let one = move |bits| {
        let value = from.read(bits).clamp(-limit, limit);
        let value = integral.map_or(value, |rounding| round_to_integer(value, rounding));
        to.finish(to.format.encode(value, rounding))
    };
    match (to.ty.count, from.ty.count) {
        (1, 1) => d.map(from.ty, move |[a]| one(a)),
        (2, 1) => d.map(from.ty, move |[high, low]| one(high) << to.ty.bits | one(low)),
        (2, 2) => d.map(from.ty, move |[a]| one(a >> from.ty.bits) << to.ty.bits | one(a)),
        _ => Err("it cannot unpack".into()),
    }
}
