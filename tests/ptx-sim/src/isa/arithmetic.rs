//! Floating-point arithmetic. Approximate instructions give the correctly rounded result, which
//! lies within their error bounds.

use super::decoder::{Decoded, Decoder};
use crate::exec::code::Action;
use crate::float::{Format, Rounding};
use crate::types::{Type, low_bits};

/// How an instruction treats the numbers of one of its types.
#[derive(Clone, Copy)]
pub struct Mode {
    pub ty: Type,
    pub format: Format,
    pub flushes: bool,
    /// Clamps results to between 0 and 1.
    pub saturates: bool,
    /// Clamps results to 0 and above.
    pub rectifies: bool,
}

impl Mode {
    pub fn plain(ty: Type) -> Option<Self> {
        Some(Self { ty, format: ty.format()?, flushes: false, saturates: false, rectifies: false })
    }

    pub fn decode(d: &mut Decoder) -> Decoded<Self> {
        let plain = Self::plain(d.ty()?).ok_or("it needs a floating-point type")?;
        Ok(Self {
            flushes: d.flag("ftz"),
            saturates: d.flag("sat"),
            rectifies: d.flag("relu"),
            ..plain
        })
    }

    #[inline(always)]
    pub fn flush(self, bits: u64) -> u64 {
        if self.flushes { self.format.flush(bits) } else { bits }
    }

    #[inline(always)]
    pub fn read(self, bits: u64) -> f64 {
        self.format.decode(self.flush(bits))
    }

    #[inline(always)]
    pub fn finish(self, bits: u64) -> u64 {
        if self.saturates || self.rectifies {
            self.clamp(self.flush(bits))
        } else {
            self.flush(bits)
        }
    }

    fn clamp(self, bits: u64) -> u64 {
        match self.format.decode(bits) {
            value if value.is_nan() && self.rectifies => self.format.nan(),
            value if value.is_nan() || value <= 0.0 => 0,
            value if value > 1.0 && self.saturates => self.format.encode(1.0, Rounding::Nearest),
            _ => bits,
        }
    }

    fn map<const N: usize>(
        self,
        d: &mut Decoder,
        operation: impl Fn(Format, [f64; N]) -> u64 + Send + Sync + 'static,
    ) -> Decoded<Action> {
        // With a second type, that is the type of all operands but the last.
        if let Some(narrow) = d.take(Format::parse) {
            return d.map(self.ty, move |x: [u64; N]| {
                let read = |at| if at + 1 < N { narrow.decode(x[at]) } else { self.read(x[at]) };
                self.finish(operation(self.format, std::array::from_fn(read)))
            });
        }
        // The common case is quicker when its format is a constant.
        let single = self.format == Format::F32 && self.ty.count == 1;
        if single && !(self.flushes || self.saturates || self.rectifies) {
            return d
                .map(self.ty, move |x| operation(Format::F32, x.map(|it| Format::F32.decode(it))));
        }
        d.map(self.ty, move |x| {
            self.ty.each(x, |x| self.finish(operation(self.format, x.map(|it| self.read(it)))))
        })
    }
}

/// Takes a rounding modifier with the given suffix: none for a fraction, `i` for an integer.
pub fn rounding(d: &mut Decoder, suffix: &str) -> Option<Rounding> {
    d.take(|modifier| match modifier.strip_suffix(suffix)? {
        "rn" => Some(Rounding::Nearest),
        "rna" => Some(Rounding::NearestAway),
        "rz" => Some(Rounding::Zero),
        "rm" => Some(Rounding::Down),
        "rp" => Some(Rounding::Up),
        _ => None,
    })
}

pub fn rounded(d: &mut Decoder) -> Decoded<Action> {
    let (mode, accuracy) = (Mode::decode(d)?, d.any_of(&["approx", "full"]));
    let rounding = rounding(d, "").unwrap_or(Rounding::Nearest);
    match (d.name, accuracy) {
        ("add", None) => mode.map(d, move |format, [a, b]| format.add(a, b, rounding)),
        ("sub", None) => mode.map(d, move |format, [a, b]| format.add(a, -b, rounding)),
        ("mul", None) => mode.map(d, move |format, [a, b]| format.mul(a, b, rounding)),
        ("fma" | "mad", None) => {
            mode.map(d, move |format, [a, b, c]| format.fma(a, b, c, rounding))
        }
        // It multiplies by a reciprocal, and that of a huge divisor is flushed to zero.
        ("div", Some("approx")) => mode.map(d, move |format, [a, b]| {
            let huge = b.abs() > 2f64.powi(126);
            format.div(a, if huge { b * f64::INFINITY } else { b }, rounding)
        }),
        ("div", _) => mode.map(d, move |format, [a, b]| format.div(a, b, rounding)),
        ("rcp", Some("approx")) => estimate(d, mode, f64::recip),
        ("rcp", None) => mode.map(d, move |format, [a]| format.div(1.0, a, rounding)),
        ("sqrt", _) => mode.map(d, move |format, [a]| format.sqrt(a, rounding)),
        _ => Err("it has no approximate form".into()),
    }
}

pub fn approximate(d: &mut Decoder) -> Decoded<Action> {
    let mode = Mode::decode(d)?;
    d.one_of(&["approx"])?;
    let function = match d.name {
        "sin" => f64::sin,
        "cos" => f64::cos,
        "lg2" => f64::log2,
        "ex2" => f64::exp2,
        "tanh" => f64::tanh,
        _ => |a: f64| a.sqrt().recip(),
    };
    estimate(d, mode, function)
}

fn estimate(d: &mut Decoder, mode: Mode, function: fn(f64) -> f64) -> Decoded<Action> {
    // `.approx.ftz.f64` reads and writes only the upper half of the number.
    let kept = if mode.format == Format::F64 && mode.flushes { !low_bits(32) } else { u64::MAX };
    mode.map(d, move |format, [a]| {
        format.encode(function(f64::from_bits(a.to_bits() & kept)), Rounding::Nearest) & kept
    })
}

/// The lesser or greater number, with -0 below +0. A NaN loses unless it `propagates`.
pub fn pick(least: bool, propagates: bool, a: f64, b: f64) -> f64 {
    match (a.is_nan(), b.is_nan()) {
        (true, _) | (_, true) if propagates => f64::NAN,
        (true, _) => b,
        (_, true) => a,
        _ if a.total_cmp(&b).is_lt() == least => a,
        _ => b,
    }
}

pub fn extreme(d: &mut Decoder) -> Decoded<Action> {
    let (mode, least) = (Mode::decode(d)?, d.name == "min");
    let (propagates, absolute, xor_sign) = (d.flag("NaN"), d.flag("abs"), d.flag("xorsign"));
    let choose = move |a: f64, b: f64| {
        let [x, y] = if absolute { [a.abs(), b.abs()] } else { [a, b] };
        let negated = xor_sign && a.is_sign_negative() != b.is_sign_negative();
        if negated { -pick(least, propagates, x, y) } else { pick(least, propagates, x, y) }
    };
    if d.operands_left() == 4 {
        mode.map(d, move |format, [a, b, c]| {
            format.encode(choose(choose(a, b), c), Rounding::Nearest)
        })
    } else {
        mode.map(d, move |format, [a, b]| format.encode(choose(a, b), Rounding::Nearest))
    }
}

pub fn sign(d: &mut Decoder) -> Decoded<Action> {
    let mode = Mode::decode(d)?;
    let (ty, sign) = (mode.ty, mode.format.sign_bit());
    match d.name {
        "abs" => d.map(ty, move |x| ty.each(x, |[a]| mode.flush(a) & !sign)),
        "neg" => d.map(ty, move |x| ty.each(x, |[a]| mode.flush(a) ^ sign)),
        _ => d.map(ty, move |[from, to]| from & sign | to & !sign),
    }
}
