//! The names of source files, in `.file` directives.

use std::borrow::Cow;
use std::fmt::Write;

use memchr::memmem;
use rustc_hash::FxHashMap;

/// LLVM ends a module that has lines with this, and then with its `.file` directives.
const END: &str = "\t.section\t.debug_macinfo\t{\t}\n";
const PLACE: &str = "\n\t.loc\t";

/// Keeps each name inside its string. LLVM writes `\"` for a quote, and ptxas knows no escapes.
pub fn keep_names_quoted(code: Cow<'_, str>) -> Cow<'_, str> {
    let Some(start) = memmem::find(code.as_bytes(), b"\n\t.file\t") else { return code };
    let mut text = code[..start].to_owned();
    for line in code[start..].split_inclusive('\n') {
        let quotes = line.find('"').zip(line.rfind('"')).filter(|(open, close)| open < close);
        match quotes.filter(|_| line.starts_with("\t.file\t")) {
            Some((open, close)) => {
                // Nor may it look like one of the comments that llptx reads.
                let name = line[open + 1..close].replace("\\\"", "'").replace("// ", "/ ");
                text.extend([&line[..=open], &name, &line[close..]]);
            }
            None => text.push_str(line),
        }
    }
    text.into()
}

/// One table for all parts of a module, each of which numbers its own files from 1.
#[derive(Default)]
pub struct Files<'a>(FxHashMap<&'a str, usize>);

impl<'a> Files<'a> {
    /// Takes the table from the end of `code`, and returns the rest with the shared numbers.
    pub fn share(&mut self, code: &'a str) -> Cow<'a, str> {
        let Some((code, table)) = code.rsplit_once(END) else { return code.into() };
        let entries = table.lines().filter_map(|it| it.strip_prefix("\t.file\t")?.split_once(' '));
        let mut numbers = FxHashMap::default();
        for (own, name) in entries {
            let next = self.0.len() + 1;
            numbers.insert(own, self.0.entry(name).or_insert(next).to_string());
        }
        let mut pieces = code.split(PLACE);
        let mut text = String::from(pieces.next().unwrap_or(""));
        for piece in pieces {
            let (own, rest) = piece.split_at(piece.find(' ').unwrap_or(0));
            text.extend([PLACE, numbers.get(own).map_or(own, String::as_str), rest]);
        }
        text.into()
    }

    pub fn append_to(self, text: &mut String) {
        let mut files: Vec<_> = self.0.into_iter().collect();
        files.sort_by_key(|&(_, number)| number);
        for (name, number) in files {
            writeln!(text, "\t.file\t{number} {name}").expect("a string takes all");
        }
    }
}
