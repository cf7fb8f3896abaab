//! The values that options take, and other tools' spellings of options.

use std::ffi::OsString;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use crate::{Diagnostic, Error, Kind, LaunchBounds, OptLevel};

pub fn opt_level(number: u8) -> OptLevel {
    [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3][usize::from(number)]
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

/// Bytes, or with `K`, `M` or `G`, those powers of 1024.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) =
        text.split_at(text.find(|mark: char| !mark.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let power = ["", "K", "M", "G"].iter().position(|&it| it == unit.trim_end_matches(['I', 'B']));
    let bytes = digits
        .parse::<u64>()
        .ok()
        .zip(power)
        .and_then(|(count, power)| count.checked_mul(1 << (10 * power)));
    bytes.ok_or("expected a size, such as 4096, 64K, 512M or 2G")
}

pub fn named<T: FromStr<Err: Display>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.into(), value.parse().map_err(|error: T::Err| error.to_string())?))
}

impl FromStr for LaunchBounds {
    type Err = String;

    /// Takes `256`, `256,2` as in CUDA's `__launch_bounds__`, and `required_threads=16x16`.
    fn from_str(text: &str) -> Result<Self, String> {
        let one = |text: &str| {
            let number = text.trim().parse().ok().filter(|&number: &u32| number > 0);
            number.ok_or_else(|| format!("`{text}` is not a number above 0"))
        };
        let three = |text: &str| {
            let mut sizes = text.splitn(3, 'x').map(one).chain([Ok(1), Ok(1)]);
            let mut next = || sizes.next().expect("at least three");
            Ok::<_, String>(Some([next()?, next()?, next()?]))
        };
        let mut bounds = Self::default();
        for (index, part) in text.split(',').enumerate() {
            let by_place = ["max_threads", "min_blocks_per_sm", "max_cluster_rank"].get(index);
            match part.split_once('=').unwrap_or((by_place.unwrap_or(&""), part)) {
                ("max_threads", sizes) => bounds.max_threads = three(sizes)?,
                ("required_threads", sizes) => bounds.required_threads = three(sizes)?,
                ("cluster", sizes) => bounds.cluster = three(sizes)?,
                ("min_blocks_per_sm", number) => bounds.min_blocks_per_sm = Some(one(number)?),
                ("max_registers", number) => bounds.max_registers = Some(one(number)?),
                ("max_cluster_rank", number) => bounds.max_cluster_rank = Some(one(number)?),
                _ => return Err(format!("`{part}` is no launch bound")),
            }
        }
        Ok(bounds)
    }
}

/// Replaces llc's and nvcc's options, which have one dash, by ours.
pub fn respell(mut given: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Error> {
    let mut words = Vec::new();
    while let Some(word) = given.next() {
        if word == "--" {
            words.extend([word].into_iter().chain(given));
            break;
        }
        match foreign(&word, &mut given) {
            Some(Ok(ours)) => words.extend(ours.into_iter().map(OsString::from)),
            Some(Err(problem)) => return Err(Diagnostic::new(Kind::Usage, problem).into()),
            None => words.push(word),
        }
    }
    Ok(words)
}

/// Our spelling of another tool's option, whose value may be the next word.
fn foreign(
    word: &OsString,
    rest: &mut impl Iterator<Item = OsString>,
) -> Option<Result<Vec<String>, String>> {
    let option = word.to_str()?.strip_prefix('-')?.trim_start_matches('-');
    let (name, value) = option
        .split_once('=')
        .map_or((option, None), |(name, value)| (name, Some(value.to_owned())));
    if !matches!(name, "mcpu" | "mattr" | "march" | "mtriple" | "Xptxas") {
        return None;
    }
    let value = value.or_else(|| rest.next()?.into_string().ok()).unwrap_or_default();
    let feature = |feature: &str| match feature.strip_prefix('+') {
        Some(version) if version.starts_with("ptx") => {
            Ok(format!("--ptx-version={}", &version[3..]))
        }
        Some(arch) if arch.starts_with("sm_") => Ok(format!("--arch={arch}")),
        _ => Err(format!("-mattr takes +ptxNN and +sm_NN, not `{feature}`")),
    };
    Some(match name {
        "Xptxas" if value.is_empty() => Err("-Xptxas takes an argument for ptxas".into()),
        // nvcc separates flags by commas, and some flags' values have commas too.
        "Xptxas" => {
            let flags = value.replace(",-", " -");
            Ok(flags.split_whitespace().map(|flag| format!("--ptxas-flag={flag}")).collect())
        }
        "mcpu" => Ok(vec![format!("--arch={value}")]),
        "mattr" => value.split(',').map(feature).collect(),
        _ if value.split('-').next() == Some("nvptx64") => Ok(Vec::new()),
        _ => Err(format!(
            "-{name} takes nvptx64, not `{value}`; a module's own triple can ask for 32-bit PTX"
        )),
    })
}
