//! ptxas's errors and warnings as diagnostics.

use super::ptx::{PtxLine, Surroundings};
use super::ptxas::INPUT;
use crate::diagnostic::{Diagnostic, Kind, Location, quoted};

/// Placing a message costs a search of the PTX.
const MOST_MESSAGES: usize = 100;

/// One line of the log: `ptxas FILE, line 7; error   : text`.
pub struct Message<'a> {
    pub level: &'a str,
    pub text: &'a str,
    line: Option<usize>,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (head, text) = line.split_once(" : ")?;
        let level = head.split_whitespace().next_back()?;
        let number = head
            .split_once(&format!("{INPUT}, line "))
            .and_then(|(_, rest)| rest.split_once(';')?.0.parse().ok());
        let is_level = matches!(level, "info" | "advisory" | "warning" | "error" | "fatal");
        is_level.then_some(Self { level, text: text.trim(), line: number })
    }
}

/// The messages in `log` about the PTX called `name`, errors first. `trace` leads lines back to
/// the IR. With `verbose`, what is only information is kept as well.
pub fn diagnostics(
    log: &str,
    name: &str,
    ptx: &str,
    verbose: bool,
    trace: impl FnOnce(Vec<PtxLine>) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let mut messages: Vec<(Diagnostic, Option<usize>)> = Vec::new();
    let mut continues = false;
    for line in log.lines() {
        let Some(Message { level, text, line }) = Message::parse(line) else {
            if let Some((last, _)) = messages.last_mut().filter(|_| continues) {
                last.notes.push(line.trim().into());
            }
            continue;
        };
        let kind = match level {
            "error" | "fatal" => Kind::Toolkit,
            "info" if !text.contains("Potential Performance Loss") => Kind::Remark,
            _ => Kind::Warning,
        };
        continues = (verbose || kind != Kind::Remark) && !text.starts_with("Ptx assembly aborted");
        // Variables that hold each other's addresses are declared `.extern` before their definitions.
        let declared = text
            .strip_prefix("Unresolved extern variable '")
            .and_then(|rest| rest.split('\'').next());
        let is_defined = |name| {
            ptx.lines().any(|line| {
                line.starts_with(".visible ")
                    && line.split([' ', '[', ';']).any(|word| word == name)
            })
        };
        continues &= !declared.is_some_and(is_defined);
        if continues {
            let mut diagnostic = Diagnostic::new(kind, format!("ptxas: {text}"));
            if text.starts_with("Unresolved extern") {
                diagnostic = diagnostic.help("if another module defines it, add `-c`");
            }
            messages.push((diagnostic, line));
        }
    }
    messages.sort_by_key(|(diagnostic, _)| !diagnostic.kind.is_error());

    let has_lines = messages.iter().any(|(_, line)| line.is_some());
    let lines: Vec<_> = ptx.lines().take_while(|_| has_lines).collect();
    let (mut traced, mut wanted) = (Vec::new(), Vec::new());
    for (diagnostic, number) in messages.iter_mut().take(MOST_MESSAGES) {
        let Some(index) = number.and_then(|it| it.checked_sub(1)).filter(|&it| it < lines.len())
        else {
            continue;
        };
        let text = lines[index];
        let columns = text.len() - text.trim_start().len()..text.len();
        diagnostic.location = Some(Location::new(name, index as u32 + 1, text.as_bytes(), columns));
        if let Some(Surroundings { line, in_inline_asm, source }) = Surroundings::of(&lines, index)
        {
            let asm = if in_inline_asm { "inline assembly in " } else { "" };
            let source = source.map(|source| format!(" ({source})")).unwrap_or_default();
            diagnostic.notes.push(format!("in {asm}{}{source}", quoted(&line.function)));
            wanted.push(line);
            traced.push(diagnostic);
        }
    }
    if !wanted.is_empty() {
        for (diagnostic, origin) in traced.into_iter().zip(trace(wanted)) {
            diagnostic.notes.extend(origin.notes);
        }
    }
    messages.into_iter().map(|(diagnostic, _)| diagnostic).collect()
}
