//! The GPU architectures that LLVM 22 knows.

use std::fmt;
use std::str::FromStr;

use super::{ParseTargetError, PtxVersion};

/// Each architecture with the first PTX version, in tenths, that LLVM writes it in.
#[rustfmt::skip]
const ALL: &[(&str, u32)] = &[
    ("sm_20", 32), ("sm_21", 32), ("sm_30", 32), ("sm_32", 40), ("sm_35", 32), ("sm_37", 41),
    ("sm_50", 40), ("sm_52", 41), ("sm_53", 42), ("sm_60", 50), ("sm_61", 50), ("sm_62", 50),
    ("sm_70", 60), ("sm_72", 61), ("sm_75", 63),
    ("sm_80", 70), ("sm_86", 71), ("sm_87", 74), ("sm_88", 90), ("sm_89", 78),
    ("sm_90", 78), ("sm_90a", 80),
    ("sm_100", 86), ("sm_100f", 88), ("sm_100a", 86),
    ("sm_101", 86), ("sm_101f", 88), ("sm_101a", 86),
    ("sm_103", 88), ("sm_103f", 88), ("sm_103a", 88),
    ("sm_110", 90), ("sm_110f", 90), ("sm_110a", 90),
    ("sm_120", 87), ("sm_120f", 88), ("sm_120a", 87),
    ("sm_121", 88), ("sm_121f", 88), ("sm_121a", 88),
];

/// A GPU architecture, such as `sm_80` or `sm_90a`. The default is `sm_75`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Arch(usize);

impl Arch {
    /// From the oldest to the newest.
    pub fn all() -> impl Iterator<Item = Arch> {
        (0..ALL.len()).map(Arch)
    }

    pub fn name(self) -> &'static str {
        ALL[self.0].0
    }

    /// 90 for `sm_90` and for `sm_90a`.
    pub fn number(self) -> u32 {
        self.name()[3..].trim_end_matches(['a', 'f']).parse().expect("digits")
    }

    /// Whether its code runs on every later GPU, which that of `a` and `f` variants does not.
    pub fn is_portable(self) -> bool {
        !self.name().ends_with(['a', 'f'])
    }

    pub fn oldest_ptx(self) -> PtxVersion {
        PtxVersion::at_most(ALL[self.0].1)
    }

    pub fn newest_ptx(self) -> PtxVersion {
        // PTX 9.0 renames sm_101 to sm_110.
        if self.number() == 101 { PtxVersion::at_most(88) } else { PtxVersion::NEWEST }
    }
}

impl Default for Arch {
    fn default() -> Self {
        "sm_75".parse().expect("listed")
    }
}

impl FromStr for Arch {
    type Err = ParseTargetError;

    /// Takes `sm_80`, and libNVVM's `compute_80`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let suffix = text.strip_prefix("sm_").or(text.strip_prefix("compute_"));
        Self::all().find(|arch| Some(&arch.name()[3..]) == suffix).ok_or_else(|| {
            let lower = text.to_lowercase().replace(['.', '-', '_'], "");
            let typed = lower.trim_start_matches(char::is_alphabetic);
            let number = typed.trim_end_matches(char::is_alphabetic).parse().unwrap_or(0u32);
            let distance = |arch: &Arch| {
                (strsim::damerau_levenshtein(typed, &arch.name()[3..]), arch.number().abs_diff(number))
            };
            let nearest = Self::all().min_by_key(distance).expect("not empty");
            ParseTargetError(format!(
                "unknown architecture `{text}`; did you mean `{nearest}`? `llptx targets` lists them"
            ))
        })
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Arch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}
