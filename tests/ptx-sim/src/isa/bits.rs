//! Logic, shifts and bit fields.

use super::decoder::{Decoded, Decoder};
use crate::exec::code::Action;
use crate::types::{Type, low_bits};

pub fn logic(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    match d.name {
        "and" => d.map(ty, |[a, b]| a & b),
        "or" => d.map(ty, |[a, b]| a | b),
        "xor" => d.map(ty, |[a, b]| a ^ b),
        "not" => d.map(ty, |[a]| !a),
        "cnot" => d.map(ty, move |[a]| (ty.truncate(a) == 0).into()),
        _ => d.map(ty, |[a, b, c, table]| {
            (0..8).filter(|row| table >> row & 1 == 1).fold(0, |result, row| {
                let literal = |value: u64, bit| if row & bit == 0 { !value } else { value };
                result | literal(a, 4) & literal(b, 2) & literal(c, 1)
            })
        }),
    }
}

/// Takes `.clamp` or `.wrap`, and returns what it does to a bit count.
fn limiter(d: &mut Decoder) -> Decoded<impl Fn(u64) -> u32 + Copy + use<>> {
    let clamps = d.one_of(&["clamp", "wrap"])? == "clamp";
    Ok(move |count: u64| if clamps { (count as u32).min(32) } else { count as u32 & 31 })
}

pub fn shift(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    match d.name {
        "shl" => d.map(ty, |[a, by]| a.unbounded_shl(by as u32)),
        "shr" if ty.is_signed() => {
            d.map(ty, move |[a, by]| (ty.extend(a) as i64).unbounded_shr(by as u32) as u64)
        }
        "shr" => d.map(ty, move |[a, by]| ty.truncate(a).unbounded_shr(by as u32)),
        _ => {
            let (left, limit) = (d.one_of(&["l", "r"])? == "l", limiter(d)?);
            d.map(ty, move |[low, high, by]| {
                let both = high << 32 | low & low_bits(32);
                if left { both << limit(by) >> 32 } else { both >> limit(by) }
            })
        }
    }
}

pub fn scan(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let unused = 64 - ty.bits;
    match d.name {
        "popc" => d.map(ty, move |[a]| ty.truncate(a).count_ones().into()),
        "clz" => d.map(ty, move |[a]| (ty.truncate(a).leading_zeros() - unused).into()),
        "brev" => d.map(ty, move |[a]| a.reverse_bits() >> unused),
        "bfind" => {
            let from_top = d.flag("shiftamt");
            d.map(ty, move |[a]| {
                let value = ty.integer(a);
                let top = value.max(!value).checked_ilog2();
                top.map_or(u32::MAX, |top| if from_top { ty.bits - 1 - top } else { top }).into()
            })
        }
        _ => d.map(ty, |[mask, base, offset]| {
            let (base, set) = (base & 31, |position: &u64| mask >> position & 1 == 1);
            let found = match offset as i32 {
                0 => Some(base).filter(set),
                nth @ 1.. => (base..32).filter(set).nth(nth as usize - 1),
                nth => (0..=base).rev().filter(set).nth(nth.unsigned_abs() as usize - 1),
            };
            found.unwrap_or(u64::MAX)
        }),
    }
}

pub fn field(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    let byte = |value: u64| value as u32 & 0xff;
    let keep = move |value, bits: u32| match bits {
        0 => 0,
        _ => Type { bits: bits.min(64), ..ty }.extend(value),
    };
    match d.name {
        "bfe" => d.map(ty, move |[a, start, length]| {
            keep(ty.integer(a).unbounded_shr(byte(start)) as u64, byte(length))
        }),
        "bfi" => d.map(ty, move |[field, into, start, length]| {
            let mask = low_bits(byte(length)).unbounded_shl(byte(start));
            into & !mask | field.unbounded_shl(byte(start)) & mask
        }),
        "bmsk" => {
            let limit = limiter(d)?;
            d.map(ty, move |[start, length]| low_bits(limit(length)) << limit(start))
        }
        _ => {
            let limit = limiter(d)?;
            d.map(ty, move |[a, bits]| keep(a, limit(bits)))
        }
    }
}
