//! `vprintf`: C's formatting, with the arguments in a buffer at their natural alignment.

use super::machine::Machine;
use crate::error::Fault;
use crate::types::{Space, from_bytes, low_bits, sign_extend};

struct Arguments<'r, 'a, 'm> {
    machine: &'r mut Machine<'a, 'm>,
    lane: usize,
    next: u64,
    count: u64,
}

impl Arguments<'_, '_, '_> {
    fn take(&mut self, size: usize) -> Result<u64, Fault> {
        let address = self.next.next_multiple_of(size as u64);
        self.next = address + size as u64;
        self.count += 1;
        Ok(from_bytes(self.machine.bytes(self.lane, (Space::Generic, address), size)?))
    }

    /// A width or a precision: digits of the format, or an argument for `*`.
    fn number(&mut self, format: &mut &[u8]) -> Result<i32, Fault> {
        if !take_any(format, b"*").is_empty() {
            return Ok(self.take(4)? as i32);
        }
        Ok(String::from_utf8_lossy(take_any(format, b"0123456789")).parse().unwrap_or(0))
    }
}

fn take_any<'f>(format: &mut &'f [u8], set: &[u8]) -> &'f [u8] {
    let (taken, rest) = format.split_at(format.iter().take_while(|c| set.contains(c)).count());
    *format = rest;
    taken
}

/// Returns the number of arguments, as the driver's does.
pub fn print(machine: &mut Machine, lane: usize, format: u64, values: u64) -> Result<u64, Fault> {
    let format = machine.string(lane, format, usize::MAX)?;
    let (mut format, mut text) = (format.as_slice(), Vec::new());
    let mut arguments = Arguments { machine, lane, next: values, count: 0 };
    while let Some(&byte) = format.split_off_first() {
        match byte {
            b'%' => text.extend(convert(&mut format, &mut arguments)?),
            _ => text.push(byte),
        }
    }
    arguments.machine.launch.memory.output.append(&mut text);
    Ok(arguments.count)
}

/// Formats the conversion whose `%` has been taken.
fn convert(format: &mut &[u8], arguments: &mut Arguments) -> Result<Vec<u8>, Fault> {
    let flags = take_any(format, b"-+ #0");
    let has = |flag| flags.contains(&flag);
    let width = arguments.number(format)?;
    let precision = match take_any(format, b".") {
        [] => None,
        _ => usize::try_from(arguments.number(format)?).ok(),
    };
    let bits = match take_any(format, b"hlzjt") {
        b"hh" => 8,
        b"h" => 16,
        b"" => 32,
        _ => 64,
    };
    let sign = |negative| match () {
        () if negative => "-",
        () if has(b'+') => "+",
        () if has(b' ') => " ",
        () => "",
    };
    let conversion = format.split_off_first().copied().unwrap_or(0);
    let (prefix, body, pads_with_zeros): (&str, Vec<u8>, bool) = match conversion {
        b'%' => return Ok(vec![b'%']),
        b'c' => ("", vec![arguments.take(4)? as u8], false),
        b's' => match arguments.take(8)? {
            0 => ("", b"(null)".into(), false),
            address => {
                let limit = precision.unwrap_or(usize::MAX);
                ("", arguments.machine.string(arguments.lane, address, limit)?, false)
            }
        },
        b'p' => match arguments.take(8)? {
            0 => ("", b"(nil)".into(), false),
            address => ("0x", format!("{address:x}").into(), false),
        },
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
            let value = arguments.take(if bits == 64 { 8 } else { 4 })? & low_bits(bits);
            let signed = sign_extend(value, bits);
            let marked = |mark| if has(b'#') && value != 0 { mark } else { "" };
            let (prefix, digits) = match conversion {
                b'u' => ("", value.to_string()),
                b'o' => ("", format!("{}{value:o}", marked("0"))),
                b'x' => (marked("0x"), format!("{value:x}")),
                b'X' => (marked("0X"), format!("{value:X}")),
                _ => (sign(signed < 0), signed.unsigned_abs().to_string()),
            };
            let (digits, least) = (if value == 0 { "" } else { &digits }, precision.unwrap_or(1));
            (prefix, format!("{digits:0>least$}").into(), precision.is_none())
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            let value = f64::from_bits(arguments.take(8)?);
            let mut text =
                float(value.abs(), conversion.to_ascii_lowercase(), precision, has(b'#'));
            if conversion.is_ascii_uppercase() {
                text.make_ascii_uppercase();
            }
            (sign(value.is_sign_negative()), text.into(), value.is_finite())
        }
        _ => return Fault::illegal(format!("printf has no conversion {:?}", conversion as char)),
    };
    let padding = (width.unsigned_abs() as usize).saturating_sub(prefix.len() + body.len());
    let (prefix, spaces) = (prefix.into(), vec![b' '; padding]);
    let parts = match () {
        () if has(b'-') || width < 0 => [prefix, body, spaces],
        () if has(b'0') && pads_with_zeros => [prefix, vec![b'0'; padding], body],
        () => [spaces, prefix, body],
    };
    Ok(parts.concat())
}

fn float(value: f64, conversion: u8, precision: Option<usize>, keep_point: bool) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "nan" } else { "inf" }.into();
    }
    let fixed = |digits: usize| (format!("{value:.digits$}"), None);
    let scientific = |digits: usize| {
        let text = format!("{value:.digits$e}");
        let (mantissa, exponent) = text.split_once('e').expect("`e` formats have an exponent");
        (mantissa.to_string(), exponent.parse::<i32>().ok())
    };
    let digits = precision.unwrap_or(6);
    let (mut mantissa, exponent) = match conversion {
        b'a' => return hexadecimal(value, precision),
        b'f' => fixed(digits),
        b'e' => scientific(digits),
        _ => match (digits.max(1) as i32 - 1, scientific(digits.max(1) - 1)) {
            (last, (_, Some(exponent))) if (-4..=last).contains(&exponent) => {
                fixed((last - exponent) as usize)
            }
            (_, text) => text,
        },
    };
    if !mantissa.contains('.') {
        mantissa.extend(keep_point.then_some('.'));
    } else if conversion == b'g' && !keep_point {
        mantissa.truncate(mantissa.trim_end_matches('0').trim_end_matches('.').len());
    }
    mantissa + &exponent.map_or(String::new(), |exponent| format!("e{exponent:+03}"))
}

fn hexadecimal(value: f64, precision: Option<usize>) -> String {
    let field = (value.to_bits() >> 52) as i32;
    let significand = value.to_bits() & low_bits(52) | u64::from(field != 0) << 52;
    let digits = precision.unwrap_or(13 - significand.trailing_zeros().min(52) as usize / 4);
    let unit = 1u64 << (52 - 4 * digits.min(13));
    let rounded = (significand as f64 / unit as f64).round_ties_even() as u64 * unit;
    let fraction = format!("{:0<digits$.digits$}", format!("{:013x}", rounded & low_bits(52)));
    let exponent = if value == 0.0 { 0 } else { field.max(1) - 1023 };
    format!("0x{}{}{fraction}p{exponent:+}", rounded >> 52, if digits > 0 { "." } else { "" })
}
