//! The floating-point literals of LLVM 23 and later: `-inf`, `+qnan`, `+nan(0x1)`, `f0x3C00`,
//! `0x1.8p3`, and decimals that are rounded to their type.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};

use super::Edit;
use super::tokens::Tokens;

/// A literal belongs to the floating-point type that was named last.
pub fn new_literals(tokens: &Tokens) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut ty: &[u8] = b"";
    for index in tokens.indices() {
        let word = tokens.get(index);
        if matches!(word, b"half" | b"bfloat" | b"float" | b"double" | b"fp128" | b"x86_fp80") {
            ty = word;
        }
        let starts_literal =
            matches!(word, [b'+' | b'-' | b'0'..=b'9', ..] | [b'f', b'0', b'x', ..]);
        if !starts_literal || tokens.get(index + 1) == b":" {
            continue;
        }
        let has_payload = word.ends_with(b"nan")
            && tokens.get(index + 1) == b"("
            && tokens.get(index + 3) == b")";
        let word = String::from_utf8_lossy(word);
        let payload = has_payload.then(|| String::from_utf8_lossy(tokens.get(index + 2)));
        if let Some(literal) = old_spelling(ty, &word, payload.as_deref()) {
            edits.push((
                tokens.span(index, if has_payload { index + 3 } else { index }),
                literal.into(),
            ));
        }
    }
    edits
}

fn old_spelling(ty: &[u8], word: &str, payload: Option<&str>) -> Option<String> {
    Some(match ty {
        b"half" => format!("0xH{:04X}", bits::<Half>(word, payload)?),
        b"bfloat" => format!("0xR{:04X}", bits::<BFloat>(word, payload)?),
        b"float" => format!("0x{:016X}", widen(bits::<Single>(word, payload)? as u32)),
        b"double" => format!("0x{:016X}", bits::<Double>(word, payload)?),
        b"x86_fp80" => format!("0xK{:020X}", bits::<X87DoubleExtended>(word, payload)?),
        // The low word comes first.
        b"fp128" => format!("0xL{:032X}", bits::<Quad>(word, payload)?.rotate_left(64)),
        _ => return None,
    })
}

fn bits<F: Float>(word: &str, payload: Option<&str>) -> Option<u128> {
    let hex = |digits: &str| u128::from_str_radix(digits, 16).ok();
    if let Some(digits) = word.strip_prefix("f0x") {
        return hex(digits).filter(|_| digits.len() * 4 == F::BITS);
    }
    let payload = payload.and_then(|text| hex(text.strip_prefix("0x")?));
    let magnitude = match word.trim_start_matches(['+', '-']) {
        "inf" => F::INFINITY,
        "qnan" => F::qnan(None),
        "nan" => F::qnan(Some(payload?)),
        "snan" => F::snan(Some(payload?)),
        number
            if number.contains('.') && number.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            number.parse().ok()?
        }
        _ => return None,
    };
    Some(if word.starts_with('-') { -magnitude } else { magnitude }.to_bits())
}

/// LLVM 22 spells a float as the equal double. A conversion would quieten a signalling NaN.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29
}
