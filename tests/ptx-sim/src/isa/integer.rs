//! Integer arithmetic.

use super::decoder::{Decoded, Decoder, per_lane};
use crate::exec::code::{Action, CARRY, Source};
use crate::types::Type;

pub fn add(d: &mut Decoder) -> Decoded<Action> {
    let (ty, subtracts) = (d.ty()?, d.name.starts_with("sub"));
    let sign = if subtracts { -1 } else { 1 };
    if let Some(carry) = Carry::decode(d) {
        let unsigned = move |value| i128::from(ty.truncate(value));
        // The manual speaks of a borrow, but a GPU adds the complement: its flag is set when there
        // is none. libNVVM's 128-bit division relies on that, with an `addc` after a `subc.cc`.
        let first = i128::from(subtracts && !carry.reads);
        let term = move |b: u64| unsigned(if subtracts { !b } else { b });
        carry.apply(d, ty, move |[a, b], carry| unsigned(a) + term(b) + carry + first)
    } else if d.flag("sat") {
        d.map(ty, move |[a, b]| ty.saturate(ty.integer(a) + sign * ty.integer(b)))
    } else if subtracts {
        d.map(ty, move |x| ty.each(x, |[a, b]| a.wrapping_sub(b)))
    } else {
        d.map(ty, move |x| ty.each(x, |[a, b]| a.wrapping_add(b)))
    }
}

/// How an instruction of an extended-precision chain uses the carry flag.
struct Carry {
    reads: bool,
    writes: bool,
}

impl Carry {
    fn decode(d: &mut Decoder) -> Option<Self> {
        let (reads, writes) = (d.name.ends_with('c'), d.flag("cc"));
        (reads || writes).then_some(Self { reads, writes })
    }

    /// `sum` gives the exact result, which carries when it does not fit.
    fn apply<const N: usize>(
        self,
        d: &mut Decoder,
        ty: Type,
        sum: impl Fn([u64; N], i128) -> i128 + Send + Sync + 'static,
    ) -> Decoded<Action> {
        let (destination, sources) = (d.destination()?, d.sources(ty)?);
        Ok(per_lane(move |machine, lane| {
            let carry = machine.get(Source::Register(CARRY), lane) & u64::from(self.reads);
            let exact = sum(sources.map(|source| machine.get(source, lane)), carry.into());
            machine.set(destination, lane, exact as u64);
            if self.writes {
                machine.set(CARRY, lane, (exact >> ty.bits != 0).into());
            }
            Ok(())
        }))
    }
}

pub fn multiply(d: &mut Decoder) -> Decoded<Action> {
    let (ty, part) = (d.ty()?, d.one_of(&["lo", "hi", "wide"])?);
    let (factor, high_shift) =
        if d.name.ends_with("24") { (Type { bits: 24, ..ty }, 16) } else { (ty, ty.bits) };
    let shift = if part == "hi" { high_shift } else { 0 };
    let product = move |a, b| match shift {
        0 => factor.extend(a).wrapping_mul(factor.extend(b)),
        _ => (factor.integer(a).wrapping_mul(factor.integer(b)) >> shift) as u64,
    };
    if d.name.starts_with("mul") {
        d.map(ty, move |[a, b]| product(a, b))
    } else if let Some(carry) = Carry::decode(d) {
        let unsigned = move |value| i128::from(ty.truncate(value));
        carry.apply(d, ty, move |[a, b, c], carry| unsigned(product(a, b)) + unsigned(c) + carry)
    } else if d.flag("sat") {
        d.map(ty, move |[a, b, c]| ty.saturate(ty.integer(product(a, b)) + ty.integer(c)))
    } else {
        d.map(ty, move |[a, b, c]| product(a, b).wrapping_add(c))
    }
}

pub fn other(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let value = move |bits| ty.integer(bits);
    match d.name {
        // PTX leaves the result of a division by zero open.
        "div" => d.map(ty, move |[a, b]| value(a).checked_div(value(b)).unwrap_or(-1) as u64),
        "rem" => d.map(ty, move |[a, b]| value(a).checked_rem(value(b)).unwrap_or(-1) as u64),
        "abs" => d.map(ty, move |[a]| value(a).unsigned_abs() as u64),
        "neg" => d.map(ty, move |[a]| u64::wrapping_neg(a)),
        "sad" => d.map(ty, move |[a, b, c]| c.wrapping_add(value(a).abs_diff(value(b)) as u64)),
        name => {
            let (least, floor) = (name == "min", if d.flag("relu") { 0 } else { i128::MIN });
            let pick = move |[a, b]: [i128; 2]| if least { a.min(b) } else { a.max(b) };
            d.map(ty, move |x| ty.each(x, |x| pick(x.map(value)).max(floor) as u64))
        }
    }
}
