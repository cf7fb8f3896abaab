//! Splits IR text just finely enough to rewrite it: words, strings and single marks.

use std::ops::Range;

pub struct Tokens<'a> {
    text: &'a [u8],
    spans: Vec<Range<usize>>,
    /// For each bracket that has a partner, the partner's index.
    partners: Vec<Option<usize>>,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'+' | b'%' | b'@' | b'!' | b'#')
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let (mut spans, mut partners, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let after = |from: usize, end: u8| {
            memchr::memchr(end, &text[from..]).map_or(text.len(), |at| from + at + 1)
        };
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            let start = at;
            at = match byte {
                b';' => after(at, b'\n'),
                b'"' => after(at + 1, b'"'),
                _ => at + text[at..].iter().take_while(|&&byte| is_word(byte)).count().max(1),
            };
            if byte == b';' || byte.is_ascii_whitespace() {
                continue;
            }
            let index = spans.len();
            spans.push(start..at);
            partners.push(None);
            if matches!(byte, b'(' | b'[' | b'{' | b'<') {
                open.push(index);
            } else if matches!(byte, b')' | b']' | b'}' | b'>')
                && let Some(opening) = open.pop()
            {
                (partners[opening], partners[index]) = (Some(index), Some(opening));
            }
        }
        Self { text, spans, partners }
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.spans.len()
    }

    /// Empty past the end.
    pub fn get(&self, index: usize) -> &'a [u8] {
        self.spans.get(index).map_or(b"", |span| &self.text[span.clone()])
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    /// The index after this token, or after the brackets that it opens.
    pub fn skip(&self, index: usize) -> usize {
        self.partner(index).unwrap_or(index).max(index) + 1
    }

    /// The bytes from the start of token `first` to the end of token `last`.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.spans[first].start..self.spans[last].end
    }

    /// These tokens as one line, without the comments between them.
    pub fn join(&self, indices: Range<usize>) -> Vec<u8> {
        let mut line = Vec::new();
        for index in indices {
            line.extend(self.spacing(index));
            line.extend(self.get(index));
        }
        line
    }

    /// A space if anything stands between this token and the one before it.
    pub fn spacing(&self, index: usize) -> Option<u8> {
        (index > 0 && self.spans[index - 1].end < self.spans[index].start).then_some(b' ')
    }
}
