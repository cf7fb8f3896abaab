//! Collects a compile's diagnostics, and gives each its place and its call path.

use std::cell::{Cell, RefCell};

use super::sites::{Sites, Source};
use super::{Diagnostic, Error, Kind, Result, quoted};
use crate::graph;
use crate::llvm::{Global, Instruction, Module, Span};

/// More would bury the first, and each costs a search of the input.
const MOST_ERRORS: usize = 100;

#[derive(Default)]
pub struct Report {
    errors: RefCell<Vec<Diagnostic>>,
    warnings: RefCell<Vec<Diagnostic>>,
    sites: Option<RefCell<Sites>>,
    lacks_places: Cell<bool>,
}

impl Report {
    /// A report for the second run of a compile that failed.
    pub fn with_places() -> Self {
        Self { sites: Some(RefCell::default()), ..Self::default() }
    }

    pub fn tracks_places(&self) -> bool {
        self.sites.is_some()
    }

    /// Whether a run [`with_places`](Self::with_places) would tell more.
    pub fn lacks_places(&self) -> bool {
        self.lacks_places.get()
    }

    pub fn ask_for_places(&self) {
        self.lacks_places.set(!self.tracks_places());
    }

    pub fn track<'c>(
        &self,
        module: &Module<'c>,
        source: Option<Source>,
        spans: Vec<(Instruction<'c>, Span)>,
    ) {
        if let Some(sites) = &self.sites {
            sites.borrow_mut().add(module, source, spans);
        }
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.add(Diagnostic::new(Kind::Warning, message));
    }

    pub fn add(&self, diagnostic: Diagnostic) {
        let list = if diagnostic.kind.is_error() { &self.errors } else { &self.warnings };
        let mut list = list.borrow_mut();
        // Inlining and unrolling copy a fault many times.
        let same = |known: &Diagnostic| {
            known.message == diagnostic.message && known.location == diagnostic.location
        };
        if list.len() < MOST_ERRORS && !list.iter().any(same) {
            list.push(diagnostic);
        }
    }

    fn add_placed(&self, error: Diagnostic, place: impl FnOnce(&Sites, Diagnostic) -> Diagnostic) {
        match &self.sites {
            _ if self.errors.borrow().len() == MOST_ERRORS => {}
            Some(sites) => self.add(place(&sites.borrow(), error)),
            None => {
                self.ask_for_places();
                self.add(error);
            }
        }
    }

    pub fn at_instruction(&self, instruction: Instruction, error: Diagnostic) {
        self.add_placed(error, |sites, error| {
            let location = match sites.of(instruction).first() {
                Some(site) => sites.locate(site),
                None => sites.locate_symbol(&instruction.function().name()),
            };
            error.at(location).note(format!("in {}", call_path(sites, instruction)))
        });
    }

    pub fn at_symbol(&self, symbol: Global, error: Diagnostic) {
        self.add_placed(error, |sites, error| {
            let error = error.at(sites.locate_symbol(&symbol.name()));
            match graph::first_use(symbol) {
                Some(user) => error.note(format!("used in {}", call_path(sites, user))),
                None => error,
            }
        });
    }

    /// A remark whose note, if the site is known, says what the input has there.
    pub fn origin(&self, site: Option<u32>) -> Diagnostic {
        let note =
            site.zip(self.sites.as_ref()).and_then(|(site, sites)| sites.borrow().describe(site));
        note.into_iter().fold(Diagnostic::new(Kind::Remark, ""), Diagnostic::note)
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    /// Fails with every error so far, if there is one.
    pub fn stop_on_errors(&self) -> Result {
        let mut diagnostics = self.errors.take();
        if diagnostics.len() == MOST_ERRORS {
            diagnostics[MOST_ERRORS - 1].notes.push(format!("only {MOST_ERRORS} errors are shown"));
        }
        if diagnostics.is_empty() { Ok(()) } else { Err(Error { diagnostics }) }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }
}

/// "`f` (f.cu:3), called from kernel `k`"
fn call_path(sites: &Sites, instruction: Instruction) -> String {
    let frame = |name: &str, is_kernel: bool, line: Option<&(String, u32)>| {
        let line = line.map(|(file, line)| format!(" ({file}:{line})")).unwrap_or_default();
        format!("{}{}{line}", if is_kernel { "kernel " } else { "" }, quoted(name))
    };
    let mut frames = Vec::new();
    for step in [instruction].into_iter().chain(graph::calls_up_to_kernel(instruction.function())) {
        let inlined = sites.of(step);
        if inlined.is_empty() {
            frames.push(frame(&step.function().name(), step.function().is_kernel(), None));
        }
        frames.extend(
            inlined.iter().map(|at| frame(&at.function, at.in_kernel, at.source_line.as_ref())),
        );
    }
    frames.join(", called from ")
}
