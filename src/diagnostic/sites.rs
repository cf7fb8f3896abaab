//! Leads from optimised IR back to the input.
//!
//! A compile that fails runs again with every instruction numbered. The numbers travel as debug
//! lines, so the optimiser keeps them, and the inliner records the calls that it removed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Location;
use crate::llvm::{Instruction, Module, Span};

/// The text of one input.
pub struct Source {
    pub name: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn locate(&self, span: Span) -> Option<Location> {
        let text = self.text.strip_suffix(b"\0").unwrap_or(&self.text);
        let line = text.split(|&byte| byte == b'\n').nth(span.line as usize)?;
        let end = if span.end_line == span.line { span.end_column as usize } else { line.len() };
        Some(Location::new(&self.name, span.line + 1, line, span.column as usize..end))
    }

    /// Where a symbol is defined, or with `declared`, declared too.
    fn find_symbol(&self, name: &str, declared: bool) -> Option<Location> {
        let spellings = [format!("@{name}"), format!("@\"{name}\"")];
        (1..).zip(self.text.split(|&byte| byte == b'\n')).find_map(|(number, line)| {
            let start = memchr::memchr(b'@', line)?;
            let head = line[..start].trim_ascii_start();
            let is_header = head.is_empty()
                || head.starts_with(b"define")
                || declared && head.starts_with(b"declare");
            let rest = |name: &String| line[start..].strip_prefix(name.as_bytes());
            let rest = spellings.iter().find_map(rest).filter(|_| is_header)?;
            matches!(rest.trim_ascii_start().first(), Some(b'(' | b'='))
                .then(|| Location::new(&self.name, number, line, start..line.len() - rest.len()))
        })
    }
}

/// A function's header or an instruction, as it was read.
pub struct Site {
    pub function: Rc<str>,
    pub in_kernel: bool,
    /// The front end's file and line.
    pub source_line: Option<(String, u32)>,
    place: Option<(Rc<Source>, Span)>,
}

#[derive(Default)]
pub struct Sites {
    sources: Vec<Rc<Source>>,
    sites: Vec<Site>,
}

impl Sites {
    /// Numbers a module that was just read, from `source` unless it was bitcode.
    pub fn add<'c>(
        &mut self,
        module: &Module<'c>,
        source: Option<Source>,
        spans: Vec<(Instruction<'c>, Span)>,
    ) {
        let source = source.map(Rc::new);
        let spans: FxHashMap<_, _> = spans.into_iter().collect();
        let first = self.sites.len() as u32 + 1;
        for function in module.definitions() {
            let name: Rc<str> = function.name().into();
            let site = |instruction: Option<Instruction>| Site {
                function: name.clone(),
                in_kernel: function.is_kernel(),
                source_line: instruction.and_then(Instruction::source_line),
                place: source.clone().zip(instruction.and_then(|at| spans.get(&at).copied())),
            };
            self.sites
                .extend([None].into_iter().chain(function.instructions().map(Some)).map(site));
        }
        module.number_instructions(first);
        self.sources.extend(source);
    }

    /// The instruction's own site, then each call that it was inlined through.
    pub fn of(&self, instruction: Instruction) -> Vec<&Site> {
        instruction.inlined_lines().filter_map(|line| self.sites.get(line as usize - 1)).collect()
    }

    /// "from `f` (f.cu:3), at f.ll:7:3: `store …`"
    pub fn describe(&self, number: u32) -> Option<String> {
        let site = self.sites.get((number as usize).checked_sub(1)?)?;
        let source = site.source_line.as_ref().map(|(file, line)| format!(" ({file}:{line})"));
        let place = self.locate(site).map(|Location { file, line, column, excerpt, .. }| {
            format!(", at {file}:{line}:{column}: `{}`", excerpt.trim())
        });
        let function = super::quoted(&site.function);
        Some(format!("from {function}{}{}", source.unwrap_or_default(), place.unwrap_or_default()))
    }

    pub fn locate(&self, site: &Site) -> Option<Location> {
        match &site.place {
            Some((source, span)) => source.locate(*span),
            None => self.locate_symbol(&site.function),
        }
    }

    pub fn locate_symbol(&self, name: &str) -> Option<Location> {
        let find =
            |declared| self.sources.iter().find_map(|source| source.find_symbol(name, declared));
        find(false).or_else(|| find(true))
    }
}
