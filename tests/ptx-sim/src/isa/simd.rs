//! Operations on the bytes and half words of a register.

use super::decoder::{Decoded, Decoder};
use crate::exec::code::Action;
use crate::types::{Type, low_bits, sign_extend};

pub fn permute(d: &mut Decoder) -> Decoded<Action> {
    let ty = d.ty()?;
    // Each special mode picks one of four selectors.
    let selectors: Option<[u64; 4]> = d.take(|mode| match mode {
        "f4e" => Some([0x3210, 0x4321, 0x5432, 0x6543]),
        "b4e" => Some([0x5670, 0x6701, 0x7012, 0x0123]),
        "rc8" => Some([0x0000, 0x1111, 0x2222, 0x3333]),
        "ecl" => Some([0x3210, 0x3211, 0x3222, 0x3333]),
        "ecr" => Some([0x0000, 0x1110, 0x2210, 0x3210]),
        "rc16" => Some([0x1010, 0x3232, 0x1010, 0x3232]),
        _ => None,
    });
    d.map(ty, move |[a, b, c]| {
        let bytes = b << 32 | a & low_bits(32);
        let selector = selectors.map_or(c, |selectors| selectors[c as usize & 3]);
        (0..4).fold(0, |result, position| {
            let choice = selector >> (4 * position);
            let byte = sign_extend(bytes >> (8 * (choice & 7)), 8);
            let byte = if choice & 8 == 0 { byte } else { byte >> 7 };
            result | (byte as u64 & 0xff) << (8 * position)
        })
    })
}

/// Part `index` of a register that holds parts of `bits` bits, signed as `ty` is.
fn part(ty: Type, bits: u32, register: u64, index: u32) -> i128 {
    Type { bits, ..ty }.integer(register >> (bits * index))
}

pub fn dot(d: &mut Decoder) -> Decoded<Action> {
    let (left, right) = (d.ty()?, d.ty()?);
    let (count, skipped) = match d.name {
        "dp4a" => (4, 0),
        _ => (2, if d.one_of(&["lo", "hi"])? == "hi" { 2 } else { 0 }),
    };
    d.map(Type::B32, move |[a, b, c]| {
        let products =
            (0..count).map(|i| part(left, 32 / count, a, i) * part(right, 8, b, skipped + i));
        c.wrapping_add(products.sum::<i128>() as u64)
    })
}

/// `vadd4` and its kin, with the default selectors.
pub fn video(d: &mut Decoder) -> Decoded<Action> {
    let (result, left, right) = (d.ty()?, d.ty()?, d.ty()?);
    let (saturates, accumulates) = (d.flag("sat"), d.flag("add"));
    let (name, count) = (&d.name[..d.name.len() - 1], if d.name.ends_with('4') { 4 } else { 2 });
    let operation: fn(i128, i128) -> i128 = match name {
        "vadd" => |a, b| a + b,
        "vsub" => |a, b| a - b,
        "vavrg" => |a, b| (a + b + i128::from(a + b >= 0)) >> 1,
        "vabsdiff" => |a, b| (a - b).abs(),
        "vmin" => i128::min,
        _ => i128::max,
    };
    let result = Type { bits: 32 / count, ..result };
    d.map(Type::B32, move |[a, b, c]| {
        (0..count).fold(if accumulates { c } else { 0 }, |whole, i| {
            let exact = operation(part(left, result.bits, a, i), part(right, result.bits, b, i));
            let value = if saturates { result.saturate(exact) } else { exact as u64 };
            if accumulates {
                whole.wrapping_add(value)
            } else {
                whole | result.truncate(value) << (result.bits * i)
            }
        })
    })
}
