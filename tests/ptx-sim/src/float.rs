//! Correctly rounded arithmetic in every PTX format and rounding mode.
//!
//! Operands arrive as `f64`, which holds every value of every format exactly. Results leave as the
//! bits of the target format.

use std::cmp::Ordering;

use crate::types::low_bits;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    F64,
    F32,
    /// Ten fraction bits, stored at the top of 32.
    Tf32,
    F16,
    Bf16,
    /// Has no infinity, and one NaN of each sign.
    E4m3,
    E5m2,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    NearestAway,
    Zero,
    Down,
    Up,
}

/// `±significand × 2^exponent`. The lowest bit of a long significand may stand for lost ones.
#[derive(Clone, Copy)]
struct Exact {
    negative: bool,
    significand: u128,
    exponent: i32,
}

impl Exact {
    fn of(value: f64) -> Self {
        let (field, fraction) = (value.to_bits() >> 52 & 0x7ff, value.to_bits() & low_bits(52));
        Self {
            negative: value.is_sign_negative(),
            significand: (fraction | u64::from(field != 0) << 52).into(),
            exponent: field.max(1) as i32 - 1075,
        }
    }

    /// Moves the leading bit of a significand that is not zero up to bit `top`.
    fn normalized(self, top: u32) -> Self {
        let shift = top - self.significand.ilog2();
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    fn plus(self, other: Self, rounding: Rounding) -> Self {
        let mut sum = match (self.significand, other.significand) {
            (_, 0) => self,
            (0, _) => other,
            _ => {
                let mut terms = [self.normalized(125), other.normalized(125)];
                terms.sort_by_key(|term| (term.exponent, term.significand));
                let [small, large] = terms;
                let shift = (large.exponent - small.exponent).min(127);
                let kept = small.significand >> shift;
                let aligned = kept | u128::from(kept << shift != small.significand);
                if small.negative == large.negative {
                    Self { significand: large.significand + aligned, ..large }
                } else {
                    Self { significand: large.significand - aligned, ..large }
                }
            }
        };
        if sum.significand == 0 && self.negative != other.negative {
            sum.negative = rounding == Rounding::Down;
        }
        sum
    }
}

/// Whether the host's arithmetic in `f64`, rounded again, gives the right result. It has over
/// twice the precision of the narrower formats, which makes rounding twice to nearest harmless.
fn host_suffices(operands: &[f64], rounding: Rounding) -> bool {
    rounding == Rounding::Nearest || operands.iter().any(|x| !x.is_finite() || *x == 0.0)
}

impl Format {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "f64" => Self::F64,
            "f32" => Self::F32,
            "tf32" => Self::Tf32,
            "f16" => Self::F16,
            "bf16" => Self::Bf16,
            "e4m3" => Self::E4m3,
            "e5m2" => Self::E5m2,
            _ => return None,
        })
    }

    /// The widths of the exponent, the fraction and the padding below it.
    fn fields(self) -> (u32, u32, u32) {
        match self {
            Self::F64 => (11, 52, 0),
            Self::F32 => (8, 23, 0),
            Self::Tf32 => (8, 10, 13),
            Self::F16 => (5, 10, 0),
            Self::Bf16 => (8, 7, 0),
            Self::E4m3 => (4, 3, 0),
            Self::E5m2 => (5, 2, 0),
        }
    }

    pub fn storage_bits(self) -> u32 {
        let (exponent, fraction, padding) = self.fields();
        1 + exponent + fraction + padding
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.storage_bits() - 1)
    }

    /// The NaN that a GPU's arithmetic gives.
    pub fn nan(self) -> u64 {
        (self.sign_bit() - 1) & !low_bits(self.fields().2)
    }

    /// The bits of the largest finite number.
    pub fn largest(self) -> u64 {
        let (exponent, fraction, padding) = self.fields();
        if self == Self::E4m3 { 0x7e } else { ((low_bits(exponent) << fraction) - 1) << padding }
    }

    fn least_exponent(self) -> i32 {
        2 - (1 << (self.fields().0 - 1))
    }

    /// Turns a subnormal number into the zero of its sign.
    pub fn flush(self, bits: u64) -> u64 {
        let (exponent, fraction, padding) = self.fields();
        let subnormal = bits >> (fraction + padding) & low_bits(exponent) == 0;
        if subnormal { bits & self.sign_bit() } else { bits }
    }

    /// Ignores the bits above the format's own.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::Tf32 => f32::from_bits(bits as u32 & !0x1fff).into(),
            Self::Bf16 => f32::from_bits((bits as u32) << 16).into(),
            Self::F16 | Self::E4m3 | Self::E5m2 => self.decode_narrow(bits),
        }
    }

    fn decode_narrow(self, bits: u64) -> f64 {
        let fraction = self.fields().1;
        let magnitude = bits & (self.sign_bit() - 1);
        let value = if magnitude <= self.largest() {
            let binade = (magnitude >> fraction).saturating_sub(1);
            let exponent = binade as i32 + self.least_exponent() - fraction as i32;
            let scale = f64::from_bits(((exponent + 1023) as u64) << 52);
            (magnitude - (binade << fraction)) as f64 * scale
        } else if magnitude & low_bits(fraction) == 0 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits & self.sign_bit() == 0 { value } else { -value }
    }

    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        match self {
            Self::F64 => value.to_bits(),
            _ if value.is_nan() => self.nan(),
            Self::F32 if rounding == Rounding::Nearest => (value as f32).to_bits().into(),
            // Infinity reads as 2^1024, which overflows when rounded to nearest.
            _ if value.is_infinite() => self.round(Exact::of(value), Rounding::Nearest),
            _ => self.round(Exact::of(value), rounding),
        }
    }

    pub fn encode_integer(self, value: i128, rounding: Rounding) -> u64 {
        let exact = Exact { negative: value < 0, significand: value.unsigned_abs(), exponent: 0 };
        self.round(exact, rounding)
    }

    fn round(self, Exact { negative, significand, exponent }: Exact, rounding: Rounding) -> u64 {
        let sign = if negative { self.sign_bit() } else { 0 };
        if significand == 0 {
            return sign;
        }
        let (_, fraction, padding) = self.fields();
        let binade = (significand.ilog2() as i32 + exponent).max(self.least_exponent());
        let (kept, lost, against_half) = match binade - fraction as i32 - exponent {
            shift @ ..=0 => (significand << -shift, 0, Ordering::Less),
            128.. => (0, significand, Ordering::Less),
            shift => {
                let lost = significand & ((1 << shift) - 1);
                (significand >> shift, lost, lost.cmp(&(1 << (shift - 1))))
            }
        };
        let outward = rounding == if negative { Rounding::Down } else { Rounding::Up };
        let (increment, may_overflow) = match rounding {
            Rounding::Nearest => (against_half.then((kept & 1).cmp(&0)).is_gt(), true),
            Rounding::NearestAway => (against_half.is_ge(), true),
            _ => (outward && lost != 0, outward),
        };
        // The leading bit of `kept` carries into the exponent field, as does a rounding overflow.
        let field = (binade - self.least_exponent()) as u128;
        let magnitude = (field << fraction) + kept + u128::from(increment);
        let limit = (self.largest() >> padding) + u64::from(may_overflow);
        sign | (magnitude.min(limit.into()) as u64) << padding
    }

    #[inline]
    pub fn add(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if rounding == Rounding::Nearest {
            return self.encode(a + b, rounding);
        }
        self.fma(a, 1.0, b, rounding)
    }

    #[inline]
    pub fn mul(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if host_suffices(&[a, b], rounding) {
            return self.encode(a * b, rounding);
        }
        self.round(Exact::of(a).times(Exact::of(b)), rounding)
    }

    #[inline]
    pub fn fma(self, a: f64, b: f64, c: f64, rounding: Rounding) -> u64 {
        let nearest = rounding == Rounding::Nearest;
        if nearest && self == Self::F32 {
            self.encode((a as f32).mul_add(b as f32, c as f32).into(), rounding)
        } else if nearest && self == Self::F64 || [a, b, c].iter().any(|x| !x.is_finite()) {
            self.encode(a.mul_add(b, c), rounding)
        } else {
            self.round(Exact::of(a).times(Exact::of(b)).plus(Exact::of(c), rounding), rounding)
        }
    }

    pub fn div(self, a: f64, b: f64, rounding: Rounding) -> u64 {
        if host_suffices(&[a, b], rounding) {
            return self.encode(a / b, rounding);
        }
        let (a, b) = (Exact::of(a).normalized(125), Exact::of(b));
        let inexact = !a.significand.is_multiple_of(b.significand);
        let quotient = Exact {
            negative: a.negative != b.negative,
            significand: (a.significand / b.significand) | u128::from(inexact),
            exponent: a.exponent - b.exponent,
        };
        self.round(quotient, rounding)
    }

    pub fn sqrt(self, a: f64, rounding: Rounding) -> u64 {
        if a < 0.0 || host_suffices(&[a], rounding) {
            return self.encode(a.sqrt(), rounding);
        }
        let a = Exact::of(a).normalized(124);
        let a = a.normalized(124 + (a.exponent & 1) as u32);
        let root = a.significand.isqrt();
        let significand = root | u128::from(root * root != a.significand);
        self.round(Exact { significand, exponent: a.exponent / 2, ..a }, rounding)
    }
}
