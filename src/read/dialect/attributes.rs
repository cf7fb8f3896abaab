//! Attributes whose spelling changed.

use super::Edit;
use super::tokens::Tokens;

/// Until LLVM 12, `%T* byval` and `%T* sret` took their type from the pointer.
pub fn untyped_pointees(tokens: &Tokens) -> Vec<Edit> {
    let untyped = tokens.indices().filter(|&index| {
        matches!(tokens.get(index), b"byval" | b"sret" | b"inalloca")
            && !matches!(tokens.get(index + 1), b"(" | b":")
    });
    let typed = untyped.filter_map(|index| {
        let pointee = tokens.join(pointee(tokens, index)?);
        Some((tokens.span(index, index), [tokens.get(index), b"(", &pointee, b")"].concat()))
    });
    typed.collect()
}

/// The tokens of the type that the parameter with an attribute at `attribute` points to.
fn pointee(tokens: &Tokens, attribute: usize) -> Option<std::ops::Range<usize>> {
    // More tokens than this are no parameter, and searching on would take quadratic time.
    const MOST_STEPS: usize = 64;
    let (mut start, mut star) = (attribute, None);
    for _ in 0..MOST_STEPS {
        let before = start.checked_sub(1)?;
        match tokens.get(before) {
            b"(" | b"," => {
                let star: usize = star?;
                let has_space = star >= start + 4 && tokens.get(star - 4) == b"addrspace";
                return Some(start..if has_space { star - 4 } else { star });
            }
            b"*" => star = star.or(Some(before)),
            _ => {}
        }
        start = tokens.partner(before).unwrap_or(before).min(before);
    }
    None
}

/// LLVM 23's `denormal_fpenv(ieee, float: preservesign|ieee)` was a pair of strings.
pub fn denormal_modes(tokens: &Tokens) -> Vec<Edit> {
    let found = tokens
        .indices()
        .filter(|&index| tokens.get(index) == b"denormal_fpenv" && tokens.get(index + 1) == b"(");
    let respelled = found.filter_map(|index| {
        let close = tokens.partner(index + 1)?;
        let modes = String::from_utf8(tokens.join(index + 2..close)).ok()?.replace(' ', "");
        let strings = modes.split(',').map(|mode| {
            let (key, mode) = mode.strip_prefix("float:").map_or(("", mode), |mode| ("-f32", mode));
            let mode = mode
                .replace("preservesign", "preserve-sign")
                .replace("positivezero", "positive-zero");
            format!("\"denormal-fp-math{key}\"=\"{}\" ", mode.replace('|', ","))
        });
        Some((tokens.span(index, close), strings.collect::<String>().into()))
    });
    respelled.collect()
}
