//! Comparisons and selections.

use std::cmp::Ordering;

use super::arithmetic::Mode;
use super::decoder::{Decoded, Decoder, lanewise, per_lane};
use crate::exec::code::{Action, Predicate, SINK};
use crate::float::Rounding;
use crate::types::{Kind, Type};

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

/// The outcomes for which a comparison holds.
fn outcomes(name: &str) -> Option<u8> {
    Some(match name {
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "lt" | "lo" => LESS,
        "le" | "ls" => LESS | EQUAL,
        "gt" | "hi" => GREATER,
        "ge" | "hs" => GREATER | EQUAL,
        "num" => LESS | EQUAL | GREATER,
        "nan" => UNORDERED,
        _ => outcomes(name.strip_suffix('u')?)? | UNORDERED,
    })
}

fn comparison(d: &mut Decoder, ty: Type) -> Decoded<impl Fn(u64, u64) -> bool + Copy + use<>> {
    let accepted = d.take(outcomes).ok_or("it lacks a comparison")?;
    let mode = Mode::plain(ty).map(|mode| Mode { flushes: d.flag("ftz"), ..mode });
    Ok(move |a, b| {
        let order = match mode {
            Some(mode) => mode.read(a).partial_cmp(&mode.read(b)),
            None => Some(ty.integer(a).cmp(&ty.integer(b))),
        };
        let outcome = match order {
            Some(Ordering::Less) => LESS,
            Some(Ordering::Equal) => EQUAL,
            Some(Ordering::Greater) => GREATER,
            None => UNORDERED,
        };
        accepted & outcome != 0
    })
}

pub fn set(d: &mut Decoder) -> Decoded<Action> {
    let result = if d.name == "set" { d.ty()? } else { Type::PRED };
    let ty = d.ty()?;
    let (holds, combiner) = (comparison(d, ty)?, d.any_of(&["and", "or", "xor"]));
    let ([first, second], [a, b]) = (d.destination_pair()?, d.sources(ty)?);
    if result == Type::PRED && combiner.is_none() && second == SINK {
        return Ok(lanewise(first, [a, b], move |[a, b]| holds(a, b).into()));
    }
    let c = match combiner {
        Some(_) => d.predicate()?,
        None => Predicate { source: d.scope.constant(1), negated: false },
    };
    let combine: fn(bool, bool) -> bool = match combiner {
        Some("or") => |a, b| a | b,
        Some("xor") => |a, b| a ^ b,
        _ => |a, b| a & b,
    };
    let yes = result.format().map_or(u64::MAX, |format| format.encode(1.0, Rounding::Nearest));
    Ok(per_lane(move |machine, lane| {
        let x = [a, b].map(|source| machine.get(source, lane));
        let c = (machine.get(c.source, lane) & 1 == 1) != c.negated;
        let both = ty.each(x, |[a, b]| if combine(holds(a, b), c) { yes } else { 0 });
        // The second predicate is that of the upper halves, or else the complement.
        let other =
            if ty.count == 2 { both >> ty.bits } else { combine(!holds(x[0], x[1]), c).into() };
        machine.set(first, lane, both);
        machine.set(second, lane, other);
        Ok(())
    }))
}

pub fn select(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let (destination, [a, b]) = (d.destination()?, d.sources(ty)?);
    if d.name == "selp" {
        let Predicate { source, negated } = d.predicate()?;
        let choose = move |[a, b, p]: [u64; 3]| if (p & 1 == 1) != negated { a } else { b };
        return Ok(lanewise(destination, [a, b, source], choose));
    }
    let tested = d.ty()?;
    let mode = Mode::plain(tested).map(|mode| Mode { flushes: d.flag("ftz"), ..mode });
    Ok(lanewise(destination, [a, b, d.source(tested)?], move |[a, b, c]| {
        if mode.map_or(tested.integer(c) >= 0, |mode| mode.read(c) >= 0.0) { a } else { b }
    }))
}

pub fn classify(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let Kind::Float(format) = ty.kind else { return Err("it needs a floating-point type".into()) };
    let classes = ["finite", "infinite", "number", "notanumber", "normal", "subnormal"];
    // Zero counts as normal.
    let test: fn(f64, bool) -> bool = match d.one_of(&classes)? {
        "finite" => |value, _| value.is_finite(),
        "infinite" => |value, _| value.is_infinite(),
        "number" => |value, _| !value.is_nan(),
        "notanumber" => |value, _| value.is_nan(),
        "normal" => |value, subnormal| value.is_finite() && !subnormal,
        _ => |_, subnormal| subnormal,
    };
    d.map(ty, move |[a]| {
        let a = ty.truncate(a);
        test(format.decode(a), format.flush(a) != a).into()
    })
}
