//! Scalar types, and values of them that find faults.

use std::fmt;

use super::Random;

/// A value of up to 256 bits, low half first.
pub type Bits = [u128; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Int(usize),
    /// The name, and the bits of the exponent and the fraction.
    Float(&'static str, usize, usize),
}

use Scalar::{Float, Int};

pub const BOOL: Scalar = Int(1);
pub const INTEGERS: [Scalar; 11] = [
    Int(1),
    Int(4),
    Int(8),
    Int(16),
    Int(24),
    Int(32),
    Int(48),
    Int(64),
    Int(65),
    Int(128),
    Int(256),
];
pub const HALF: Scalar = Float("half", 5, 10);
pub const BFLOAT: Scalar = Float("bfloat", 8, 7);
pub const SINGLE: Scalar = Float("float", 8, 23);
pub const DOUBLE: Scalar = Float("double", 11, 52);
pub const QUAD: Scalar = Float("fp128", 15, 112);
pub const FLOATS: [Scalar; 5] = [HALF, BFLOAT, SINGLE, DOUBLE, QUAD];

fn from_fn(width: usize, mut bit: impl FnMut(usize) -> bool) -> Bits {
    let mut bits = [0; 2];
    (0..width).filter(|&at| bit(at)).for_each(|at| bits[at / 128] |= 1 << (at % 128));
    bits
}

impl Scalar {
    pub fn width(self) -> usize {
        match self {
            Int(width) => width,
            Float(_, exponent, fraction) => 1 + exponent + fraction,
        }
    }

    pub fn sample(self, random: &mut Random) -> Bits {
        let (width, kind) = (self.width(), random.below(10));
        let Float(_, exponent_bits, fraction_bits) = self else {
            let (length, small) = (random.below(width) + 1, random.below(width + 2));
            return match kind {
                0 => from_fn(width, |_| true),
                1 => from_fn(width, |at| at == width - 1),
                2..=4 => from_fn(width, |at| at < 16 && small >> at & 1 == 1),
                // Just over a tie, for each floating-point format in turn.
                5 | 6 => {
                    let tie = length.saturating_sub([9, 12, 25, 54, 114][random.below(5)]);
                    from_fn(length, |at| at == 0 || at == tie || at == length - 1)
                }
                7 => from_fn(length, |_| random.below(2) == 0),
                _ => from_fn(width, |_| random.below(2) == 0),
            };
        };
        let (top, bias) = ((1 << exponent_bits) - 1, (1 << (exponent_bits - 1)) - 1);
        let noise = from_fn(fraction_bits, |_| random.below(2) == 0)[0];
        let (exponent, fraction) = match kind {
            0 => [(0, 0), (top, 0), (top, 1 << (fraction_bits - 1)), (0, noise), (top - 1, noise)]
                [random.below(5)],
            1 => (random.below(top), noise),
            2 | 3 => ((bias + random.below(130)).min(top - 1), noise),
            // Small whole numbers and halves.
            4 | 5 => {
                (bias - 1 + random.below(4), noise >> (fraction_bits - 2) << (fraction_bits - 2))
            }
            _ => (bias - 3 + random.below(7), noise),
        };
        [
            u128::from(random.below(3) == 0) << (width - 1)
                | (exponent as u128) << fraction_bits
                | fraction,
            0,
        ]
    }

    /// All NaNs are alike. With a tolerance, so are both zeros.
    pub fn agree(self, one: Bits, other: Bits, ulps: Option<u128>) -> bool {
        let Float(_, exponent_bits, fraction_bits) = self else { return one == other };
        let sign = 1 << (self.width() - 1);
        let is_nan = |bits: Bits| bits[0] & !sign > ((1 << exponent_bits) - 1) << fraction_bits;
        let rank = |bits: Bits| {
            if bits[0] & sign == 0 { bits[0] as i128 } else { -((bits[0] & !sign) as i128) }
        };
        if is_nan(one) || is_nan(other) {
            return is_nan(one) && is_nan(other);
        }
        one == other || ulps.is_some_and(|ulps| rank(one).abs_diff(rank(other)) <= ulps)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Int(width) => write!(out, "i{width}"),
            Float(name, ..) => out.write_str(name),
        }
    }
}
