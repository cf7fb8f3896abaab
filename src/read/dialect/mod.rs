//! Text from older and newer versions of LLVM, rewritten for LLVM 22's parser.
//!
//! This runs only after a parse has failed. Every line keeps its number.

mod attributes;
mod expressions;
mod floats;
mod tokens;

use std::ops::Range;

pub use tokens::Tokens;

/// Bytes of the text, and what replaces them.
type Edit = (Range<usize>, Vec<u8>);

const TRANSLATIONS: &[fn(&Tokens) -> Vec<Edit>] = &[
    floats::new_literals,
    attributes::untyped_pointees,
    attributes::denormal_modes,
    expressions::removed_constants,
];

/// Returns `None` if there is nothing to rewrite.
pub fn translate(text: &[u8]) -> Option<Vec<u8>> {
    let mut translated: Option<Vec<u8>> = None;
    let mut next = 0;
    // The text is split again only after a translation has changed it.
    while next < TRANSLATIONS.len() {
        let text = translated.as_deref().unwrap_or(text);
        let tokens = Tokens::new(text);
        let mut edits = Vec::new();
        while edits.is_empty() && next < TRANSLATIONS.len() {
            edits = TRANSLATIONS[next](&tokens);
            next += 1;
        }
        if !edits.is_empty() {
            translated = Some(apply(text, edits));
        }
    }
    translated
}

fn apply(text: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            result.extend(&text[copied..range.start]);
            result.extend(replacement.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }));
            result.extend(text[range.clone()].iter().filter(|&&byte| byte == b'\n'));
            copied = range.end;
        }
    }
    result.extend(&text[copied..]);
    result
}
