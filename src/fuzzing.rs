//! What must hold of llptx's own parsers on any bytes. Each function panics if it does not.
//!
//! `tests/fuzz` searches for such bytes, and `tests/compiler/properties.rs` tries seeded ones.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use crate::toolkit::{self, Header};
use crate::words::Words;
use crate::{Input, Options, cache, read, resources, wire};

pub type Property = fn(&[u8]);

pub const PARSERS: &[(&str, Property)] = &[
    ("dialects", dialects),
    ("ptxas", ptxas),
    ("options", options),
    ("cache", cache_entry),
    ("archives", archive),
];

/// IR text. Every line keeps its number.
fn dialects(bytes: &[u8]) {
    let lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    let text = read::decode(bytes);
    if read::limits::check_text("", &text).is_ok()
        && let Some(translated) = read::dialect::translate(&text)
    {
        assert_eq!(lines(&translated), lines(&text));
    }
}

/// A log, a NUL, and the PTX that the log is about. Each place is a line of that PTX.
fn ptxas(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (log, ptx) = text.split_once('\0').unwrap_or((&text, ""));
    let trace = |lines: Vec<_>| {
        lines.iter().for_each(|line| _ = toolkit::site_of(ptx, line));
        Vec::new()
    };
    for diagnostic in toolkit::diagnostics(log, "a.ptx", ptx, true, trace) {
        assert!(
            diagnostic.location.as_ref().is_none_or(|at| at.line as usize <= ptx.lines().count())
        );
        assert!(!crate::Error::from(diagnostic).to_string().is_empty());
    }
    let arch = Header::of(ptx).map_or("sm_80".into(), |header| header.arch);
    let kernels = resources::measure(log, ptx, &arch, &Options::default()).expect("no budget");
    assert!(kernels.iter().all(|kernel| log.contains(&kernel.kernel)));
}

/// Words, one to a line. They give options or wrong usage.
fn options(bytes: &[u8]) {
    let words = bytes.split(|&byte| byte == b'\n').map(|word| OsString::from_vec(word.into()));
    match Words::parse(words) {
        Ok(words) => drop(words.options()),
        Err(error) => assert_eq!(error.kind(), crate::Kind::Usage),
    }
}

/// An entry. Its file gives it back for its own key alone, and what is read can be written again.
fn cache_entry(bytes: &[u8]) {
    let (key, other) = (blake3::hash(b"key"), blake3::hash(b"other"));
    let file = cache::seal(&key, bytes);
    assert_eq!(cache::unseal(&key, &file), Some(bytes));
    assert_eq!(cache::unseal(&other, &file), None);
    assert_eq!(cache::unseal(&key, &file[..bytes.len()]), None);
    assert_eq!(cache::unseal(&key, bytes), None);
    if let Some(mut result) = wire::decode(bytes) {
        let written = wire::encode(&mut result);
        assert_eq!(wire::decode(&written).map(|mut it| wire::encode(&mut it)), Some(written));
    }
}

/// An archive. It gives bitcode or an error.
fn archive(bytes: &[u8]) {
    if let Ok(members) = read::archive::bitcode_members(&Input::new("a", bytes)) {
        assert!(!members.is_empty() && members.iter().all(|(_, it)| read::is_bitcode(it)));
    }
}
