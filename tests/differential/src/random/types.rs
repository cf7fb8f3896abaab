//! The types of random programs, and their constants.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int(u32),
    Float(u32),
    Vector(usize, Box<Type>),
    Array(usize, Box<Type>),
    Struct(Vec<Type>),
}

pub const I1: Type = Type::Int(1);
pub const I32: Type = Type::Int(32);
pub const I64: Type = Type::Int(64);

pub fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

impl Type {
    fn random_scalar(random: &mut Rng) -> Self {
        match random.u32(..10) {
            0..4 => Self::Int(pick(random, &[8, 16, 32, 32, 64, 64])),
            4 | 5 => Self::Int(pick(random, &[1, 3, 7, 13, 24, 31, 33, 48, 63])),
            6 => Self::Int(pick(random, &[1, 4, 17, 40, 65, 96, 128])),
            _ => Self::Float(pick(random, &[16, 32, 32, 64])),
        }
    }

    /// A scalar or a vector.
    pub fn random_number(random: &mut Rng) -> Self {
        match Self::random_scalar(random) {
            scalar if scalar.bits() > 64 || random.u32(..3) > 0 => scalar,
            scalar => Self::Vector(pick(random, &[2, 2, 3, 4, 4, 8]), scalar.into()),
        }
    }

    pub fn random_aggregate(random: &mut Rng, parts: &[Self]) -> Self {
        let count = random.usize(1..=3);
        if random.u32(..4) == 0 {
            return Self::Array(count, pick(random, parts).into());
        }
        Self::Struct((0..count).map(|_| pick(random, parts)).collect())
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct(_))
    }

    /// The lanes of a vector, or the members of an aggregate.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Vector(count, part) | Self::Array(count, part) => vec![(**part).clone(); *count],
            Self::Struct(parts) => parts.clone(),
            _ => Vec::new(),
        }
    }

    pub fn has_wide_integer(&self) -> bool {
        self.bits() > 64 || self.parts().iter().any(Self::has_wide_integer)
    }

    pub fn lanes(&self) -> Option<usize> {
        if let Self::Vector(count, _) = *self { Some(count) } else { None }
    }

    pub fn scalar(&self) -> &Self {
        if let Self::Vector(_, scalar) = self { scalar } else { self }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.scalar(), Self::Float(_))
    }

    /// Of a scalar, or of a vector's lane.
    pub fn bits(&self) -> u32 {
        if let Self::Int(bits) | Self::Float(bits) = *self.scalar() { bits } else { 0 }
    }

    /// The type of the same shape, made of `scalar`.
    pub fn with(&self, scalar: Self) -> Self {
        self.lanes().map_or(scalar.clone(), |count| Self::Vector(count, scalar.into()))
    }

    /// As in the name of an overloaded intrinsic.
    pub fn suffix(&self) -> String {
        let lanes = self.lanes().map_or(String::new(), |count| format!("v{count}"));
        format!("{lanes}{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits())
    }

    pub fn splat(&self, value: impl fmt::Display) -> String {
        self.lanes().map_or(value.to_string(), |_| format!("splat ({} {value})", self.scalar()))
    }

    pub fn random_constant(&self, random: &mut Rng) -> String {
        let (open, close) = match *self {
            Self::Int(bits) => {
                let unused = 128 - bits;
                let value = match random.u32(..6) {
                    0 => pick(random, &[i128::MIN, i128::MAX]) >> unused,
                    1 => 1 << random.u32(..bits),
                    2 => random.i128(..),
                    _ => random.i128(-4..20),
                };
                return (value << unused >> unused).to_string();
            }
            // Every format holds these exactly.
            Self::Float(_) => {
                let special = pick(random, &[0.0, -0.0, 1.0, -1.0, 0.5, 2.0, f64::INFINITY]);
                let plain = f64::from(random.i32(-2000..2000)) / 64.0;
                return format!(
                    "{:#018x}",
                    if random.u32(..4) == 0 { special } else { plain }.to_bits()
                );
            }
            Self::Vector(..) if random.bool() => {
                return self.splat(self.scalar().random_constant(random));
            }
            Self::Vector(..) => ('<', '>'),
            Self::Array(..) => ('[', ']'),
            Self::Struct(_) => ('{', '}'),
        };
        let parts =
            self.parts().into_iter().map(|part| format!("{part} {}", part.random_constant(random)));
        format!("{open}{}{close}", commas(parts))
    }
}

pub fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(_) => f.write_str("double"),
            Self::Vector(count, part) => write!(f, "<{count} x {part}>"),
            Self::Array(count, part) => write!(f, "[{count} x {part}]"),
            Self::Struct(parts) => write!(f, "{{{}}}", commas(parts)),
        }
    }
}
