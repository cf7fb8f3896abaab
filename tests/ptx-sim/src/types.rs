//! PTX's state spaces and fundamental types.

use std::fmt;

use crate::float::Format;

/// A state space.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Global,
    Shared,
    Local,
    Const,
    Param,
    /// The shared memory of any block of the cluster.
    Cluster,
    Generic,
}

impl Space {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "global" => Self::Global,
            "shared" | "shared::cta" => Self::Shared,
            "shared::cluster" => Self::Cluster,
            "local" => Self::Local,
            "const" => Self::Const,
            "param" | "param::entry" | "param::func" => Self::Param,
            _ => return None,
        })
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Bits,
    Unsigned,
    Signed,
    Float(Format),
    Predicate,
}

/// `count` elements of `bits` each: more than one for packed types such as `f16x2`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub bits: u32,
    pub count: u32,
}

impl Type {
    pub const PRED: Self = Self::scalar(Kind::Predicate, 1);
    pub const B32: Self = Self::scalar(Kind::Bits, 32);
    pub const B64: Self = Self::scalar(Kind::Bits, 64);
    pub const S32: Self = Self::scalar(Kind::Signed, 32);

    pub const fn scalar(kind: Kind, bits: u32) -> Self {
        Self { kind, bits, count: 1 }
    }

    pub fn parse(name: &str) -> Option<Self> {
        if let Some(element) = name.strip_suffix("x2") {
            return Some(Self { count: 2, ..Self::parse(element)? });
        }
        if let Some(format) = Format::parse(name) {
            return Some(Self::scalar(Kind::Float(format), format.storage_bits()));
        }
        let (kind, bits) = match name.split_at_checked(1)? {
            ("p", "red") => return Some(Self::PRED),
            ("b", bits) => (Kind::Bits, bits),
            ("u", bits) => (Kind::Unsigned, bits),
            ("s", bits) => (Kind::Signed, bits),
            _ => return None,
        };
        let bits = bits.parse().ok().filter(|bits| [8, 16, 32, 64, 128].contains(bits))?;
        Some(Self::scalar(kind, bits))
    }

    pub fn bytes(self) -> usize {
        (self.bits * self.count).div_ceil(8) as usize
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    pub fn format(self) -> Option<Format> {
        match self.kind {
            Kind::Float(format) => Some(format),
            _ => None,
        }
    }

    /// The low element of a register, with the bits above it cleared.
    pub fn truncate(self, value: u64) -> u64 {
        value & low_bits(self.bits)
    }

    /// The low element of a register, widened to 64 bits by the type's signedness.
    pub fn extend(self, value: u64) -> u64 {
        if self.is_signed() { sign_extend(value, self.bits) as u64 } else { self.truncate(value) }
    }

    /// The number that the low element of a register stands for.
    pub fn integer(self, value: u64) -> i128 {
        let value = self.extend(value);
        if self.is_signed() { (value as i64).into() } else { value.into() }
    }

    /// The value of the low element of a register, for floats and integers alike.
    pub fn number(self, value: u64) -> f64 {
        self.format().map_or_else(|| self.integer(value) as f64, |format| format.decode(value))
    }

    /// The nearest number that this integer type holds.
    pub fn saturate(self, value: i128) -> u64 {
        let magnitude = 1i128 << (self.bits - u32::from(self.is_signed()));
        value.clamp(if self.is_signed() { -magnitude } else { 0 }, magnitude - 1) as u64
    }

    /// Applies `operation` to each element of packed registers, or to the only one.
    #[inline(always)]
    pub fn each<const N: usize>(self, x: [u64; N], operation: impl Fn([u64; N]) -> u64) -> u64 {
        if self.count == 1 {
            return operation(x);
        }
        let high = operation(x.map(|value| value >> self.bits));
        self.truncate(operation(x)) | self.truncate(high) << self.bits
    }
}

/// A mask of the lowest `count` bits.
pub fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

pub fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

/// The little-endian number in up to eight bytes.
#[inline]
pub fn from_bytes(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
    }
}

/// Fills up to eight bytes with the low end of `value`.
#[inline]
pub fn to_bytes(value: u64, bytes: &mut [u8]) {
    match bytes.len() {
        4 => bytes.copy_from_slice(&(value as u32).to_le_bytes()),
        size => bytes.copy_from_slice(&value.to_le_bytes()[..size]),
    }
}
