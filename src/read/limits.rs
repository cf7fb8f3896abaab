//! Refuses text that would exhaust LLVM's stack or take it hours, before the parser sees it.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::dialect::Tokens;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::graph;

pub const MOST_INPUT_BYTES: u64 = 1 << 30;
/// Of brackets, and of named types inside each other.
const MOST_DEPTH: u32 = 1000;
/// In a named type, with every type that it names written out.
const MOST_MEMBERS: u32 = 1_000_000;

pub fn check_size(name: &str, bytes: u64) -> Result {
    if bytes > MOST_INPUT_BYTES {
        over(name, format!("is larger than {} GiB", MOST_INPUT_BYTES >> 30))
    } else {
        Ok(())
    }
}

fn over(name: &str, problem: String) -> Result {
    Err(Diagnostic::new(Kind::Limit, format!("{name} {problem}, which is llptx's limit")).into())
}

pub fn check_text(name: &str, text: &[u8]) -> Result {
    if may_nest_deeply(text) && nests_deeply(&Tokens::new(text)) {
        return over(name, format!("nests brackets more than {MOST_DEPTH} deep"));
    }
    match named_types(text) {
        (depth, _) if depth > MOST_DEPTH => {
            over(name, format!("nests types more than {MOST_DEPTH} deep"))
        }
        (_, members) if members > MOST_MEMBERS => {
            over(name, format!("has a type of more than {MOST_MEMBERS} members"))
        }
        _ => Ok(()),
    }
}

fn opens(byte: u8) -> bool {
    (byte == b'(') | (byte | 0x20 == b'{') | (byte == b'<')
}

fn closes(byte: u8) -> bool {
    (byte == b')') | (byte | 0x20 == b'}') | (byte == b'>')
}

/// A quick count that takes no notice of strings and comments.
fn may_nest_deeply(text: &[u8]) -> bool {
    let count = |chunk: &[u8], test: fn(u8) -> bool| {
        u32::from(chunk.iter().map(|&byte| u8::from(test(byte))).sum::<u8>())
    };
    let mut depth = 0u32;
    text.chunks(u8::MAX as usize / 64 * 64).any(|chunk| {
        let most = depth + count(chunk, opens);
        depth = most.saturating_sub(count(chunk, closes));
        most > MOST_DEPTH
    })
}

fn nests_deeply(tokens: &Tokens) -> bool {
    let mut depth = 0u32;
    tokens.indices().any(|index| {
        let first = tokens.get(index)[0];
        depth = (depth + u32::from(opens(first))).saturating_sub(closes(first).into());
        depth > MOST_DEPTH
    })
}

/// The greatest depth, and the most members, of any named type.
fn named_types(text: &[u8]) -> (u32, u32) {
    let mut bodies = FxHashMap::default();
    let mut end = 0;
    for at in memmem::find_iter(text, " = type ") {
        if at >= end {
            let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
            end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline);
            bodies.insert(text[start..at].trim_ascii(), &text[at..end]);
        }
    }
    let mut sizes = FxHashMap::<&[u8], (u32, u32)>::default();
    let inner = |name| bodies.get(name).into_iter().flat_map(|body| names_in(body));
    for name in graph::post_order(bodies.keys().copied(), |name| inner(name).collect()).0 {
        let known = inner(name).filter_map(|member| sizes.get(member));
        let size = known.fold((1, 1u32), |(depth, members), &(below, more)| {
            (depth.max(below + 1), members.saturating_add(more))
        });
        sizes.insert(name, size);
    }
    sizes.into_values().fold((0, 0), |most, size| (most.0.max(size.0), most.1.max(size.1)))
}

/// The named types that a body holds by value. A typed pointer holds none.
fn names_in(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'%', body).filter_map(|at| {
        let rest = &body[at..];
        let length = match rest.get(1)? {
            b'"' => memchr::memchr(b'"', &rest[2..])? + 3,
            _ => rest.iter().position(|byte| b" ,}]>*\r".contains(byte))?,
        };
        (!rest[length..].starts_with(b"*") && !rest[length..].starts_with(b" addrspace"))
            .then(|| &rest[..length])
    })
}
