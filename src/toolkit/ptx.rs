//! The little that llptx reads from PTX text: its header, and what surrounds a line.

use serde::{Deserialize, Serialize};

/// The words of `text`, without comments. Commas and brackets only separate them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |mark: char| mark.is_whitespace() || ",()\u{feff}".contains(mark);
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_gap);
            let end = match rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => break,
            };
            rest = rest[2..].split_once(end)?.1;
        }
        let first = rest.chars().next()?.len_utf8();
        let length = rest[first..].find(|mark| is_gap(mark) || "/{;".contains(mark));
        let (word, after) = rest.split_at(length.map_or(rest.len(), |length| first + length));
        rest = after;
        Some(word)
    })
}

pub struct Header {
    /// In tenths.
    pub version: u32,
    pub arch: String,
    pub is_32_bit: bool,
    pub has_debug: bool,
}

impl Header {
    pub fn of(ptx: &str) -> Option<Self> {
        let head: Vec<_> = words(ptx).take(12).collect();
        let [".version", version, ".target", targets @ ..] = &head[..] else { return None };
        let targets = || targets.iter().take_while(|word| !word.starts_with('.'));
        let mut names = targets().map(|name| name.replace("compute_", "sm_"));
        Some(Self {
            version: version.replace('.', "").parse().ok()?,
            arch: names.find(|name| Self::number_of(name).is_some())?,
            is_32_bit: head.windows(2).any(|pair| pair == [".address_size", "32"]),
            has_debug: targets().any(|&word| word == "debug"),
        })
    }

    /// 90 for `sm_90a`; `None` for what is no architecture's name.
    pub fn number_of(name: &str) -> Option<u32> {
        name.strip_prefix("sm_")?.trim_end_matches(['a', 'f']).parse().ok()
    }
}

/// Each kernel that states its block size or a bound on it, with that number of threads.
pub fn block_sizes(ptx: &str) -> Vec<(&str, u32)> {
    let entries = memchr::memmem::find_iter(ptx.as_bytes(), ".entry");
    let size = |at: usize| {
        let mut header = words(&ptx[at..]).take_while(|word| !word.starts_with('{'));
        let name = header.nth(1)?;
        header.find(|word| matches!(*word, ".reqntid" | ".maxntid"))?;
        Some((name, header.map_while(|size| size.parse().ok()).fold(1, u32::saturating_mul)))
    };
    entries.filter_map(size).collect()
}

/// The function whose header is on this line.
fn function_of(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once(".entry").or_else(|| line.split_once(".func"))?;
    let rest = rest.trim_start();
    let rest = if rest.starts_with('(') { rest.split_once(')')?.1 } else { rest };
    words(rest).next().filter(|_| !before.contains("//"))
}

/// The file number and line of a `.loc` directive.
fn loc_of(line: &str) -> Option<(&str, u32)> {
    let mut words = words(line);
    words.next().filter(|&word| word == ".loc")?;
    Some((words.next()?, words.next()?.parse().ok()?))
}

/// A line, named so that it can be found again in the same code with other debug information.
#[derive(Serialize, Deserialize)]
pub struct PtxLine {
    pub function: String,
    text: String,
    /// How many equal lines come before it in the function.
    earlier: usize,
}

/// What the text says about one of its lines.
pub struct Surroundings {
    pub line: PtxLine,
    pub in_inline_asm: bool,
    /// `file:line`, from the nearest `.loc`.
    pub source: Option<String>,
}

impl Surroundings {
    /// `None` outside functions. `index` counts from 0.
    pub fn of(lines: &[&str], index: usize) -> Option<Self> {
        let start = lines.get(..=index)?.iter().rposition(|line| function_of(line).is_some())?;
        let (before, text) = (&lines[start..index], lines[index].trim());
        if before.iter().any(|line| line.trim_end() == "}")
            && !lines[index].starts_with([' ', '\t'])
        {
            return None;
        }
        let marker = before.iter().rfind(|line| line.trim_end().ends_with(" inline asm"));
        let source = before.iter().rev().find_map(|line| loc_of(line)).and_then(|(file, line)| {
            let entry = lines.iter().find(|entry| words(entry).take(2).eq([".file", file]))?;
            Some(format!("{}:{line}", entry.split('"').nth(1)?))
        });
        let line = PtxLine {
            function: function_of(lines[start])?.into(),
            text: text.into(),
            earlier: before.iter().filter(|line| line.trim() == text).count(),
        };
        Some(Self { line, in_inline_asm: marker.is_some_and(|it| it.contains("begin")), source })
    }
}

/// The number in the `.loc` that governs `wanted`.
pub fn site_of(ptx: &str, wanted: &PtxLine) -> Option<u32> {
    let (mut function, mut site, mut earlier) = (None, None, 0);
    for line in ptx.lines() {
        if let Some(name) = function_of(line) {
            (function, site) = (Some(name), None);
        }
        site = loc_of(line).map(|(_, site)| site).filter(|&site| site != 0).or(site);
        if function == Some(&wanted.function) && line.trim() == wanted.text {
            if earlier == wanted.earlier {
                return site;
            }
            earlier += 1;
        }
    }
    None
}
