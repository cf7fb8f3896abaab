//! The PTX ISA versions that LLVM 22 can write.

use std::fmt;
use std::str::FromStr;

use super::ParseTargetError;

const ALL: &[u32] = &[
    32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82,
    83, 84, 85, 86, 87, 88, 90,
];

/// A PTX ISA version, such as 8.8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PtxVersion(u32);

impl PtxVersion {
    pub const NEWEST: Self = Self(ALL[ALL.len() - 1]);

    /// From the oldest to the newest.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        ALL.iter().copied().map(Self)
    }

    /// The newest version up to `tenths`, or else the oldest of all.
    pub fn at_most(tenths: u32) -> Self {
        Self::all().rfind(|version| version.0 <= tenths).unwrap_or(Self(ALL[0]))
    }

    /// 88 for version 8.8.
    pub fn tenths(self) -> u32 {
        self.0
    }
}

impl FromStr for PtxVersion {
    type Err = ParseTargetError;

    /// Takes `8.8` and `88`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = |version: &Self| version.to_string() == text || version.0.to_string() == text;
        Self::all().find(named).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(|version| version.to_string()).collect();
            ParseTargetError(format!(
                "unknown PTX version `{text}`; LLVM writes {}",
                known.join(", ")
            ))
        })
    }
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.0 / 10, self.0 % 10)
    }
}
