//! Diagnostics as a terminal shows them.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Kind, Location};

/// How much of a long line is kept on each side of the place.
const CONTEXT: usize = 200;

impl Location {
    /// The place of `columns` (bytes, from 0) in `text`, which is line `line` (from 1) of `file`.
    pub(crate) fn new(file: &str, line: u32, text: &[u8], columns: std::ops::Range<usize>) -> Self {
        let text = text.trim_ascii_end();
        let start = columns.start.min(text.len());
        let end = columns.end.clamp(start, text.len().min(start + CONTEXT));
        let decode = String::from_utf8_lossy;
        let before = decode(&text[start.saturating_sub(CONTEXT)..start]);
        let (meant, after) =
            (decode(&text[start..end]), decode(&text[end..text.len().min(end + CONTEXT)]));
        Self {
            file: file.to_owned(),
            line,
            column: start as u32 + 1,
            highlight: before.len()..before.len() + meant.len(),
            excerpt: [before, meant, after].concat(),
        }
    }
}

impl Diagnostic {
    pub fn render(&self, colour: bool) -> String {
        let level = match self.kind {
            Kind::Warning => Level::WARNING,
            Kind::Remark => Level::NOTE.with_name("remark"),
            _ => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(at) = &self.location {
            let snippet = Snippet::source(&at.excerpt).path(&at.file).line_start(at.line as usize);
            group = group
                .element(snippet.annotation(AnnotationKind::Primary.span(at.highlight.clone())));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        group = group.elements(notes.chain(self.help.iter().map(|help| Level::HELP.message(help))));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}
