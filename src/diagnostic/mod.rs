//! Errors and warnings.

mod render;
mod report;
mod sites;

use serde::{Deserialize, Serialize};

pub use report::Report;
pub use sites::Source;

use crate::llvm::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// The input is not valid IR, or does not link.
    Invalid,
    /// The input is valid, but the target cannot run it.
    Unsupported,
    /// The input is over a limit of the GPU or of llptx.
    Limit,
    /// The options do not fit together.
    Usage,
    /// A file or a tool is missing, or ptxas rejected the PTX.
    Toolkit,
    /// A bug in llptx or LLVM.
    Internal,
    /// The module is NVVM IR of another version.
    Version,
    /// The compile ran past its time limit.
    Timeout,
    /// The compile went over its memory limit.
    Memory,
    /// The compile was cancelled.
    Cancelled,
    /// No error: the compile went on.
    Warning,
    /// No error: something that was asked about.
    Remark,
}

impl Kind {
    pub fn is_error(self) -> bool {
        !matches!(self, Self::Warning | Self::Remark)
    }
}

/// A place in an input. Lines and columns count from 1, and columns are bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The text around the place: its line, or part of a long one.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub highlight: std::ops::Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub kind: Kind,
    pub message: String,
    pub location: Option<Location>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), location: None, notes: Vec::new(), help: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Kind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Kind::Unsupported, message)
    }

    pub(crate) fn at(self, location: Option<Location>) -> Self {
        Self { location, ..self }
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Why a compile failed: every error that was found.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.render(false))]
#[non_exhaustive]
pub struct Error {
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The kind of the first error.
    pub fn kind(&self) -> Kind {
        self.diagnostics[0].kind
    }

    /// The errors as a terminal shows them.
    pub fn render(&self, colour: bool) -> String {
        let rendered: Vec<_> = self.diagnostics.iter().map(|error| error.render(colour)).collect();
        rendered.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Diagnostic::new(Kind::Internal, format!("LLVM failed: {}", failure.message)).into()
    }
}

pub type Result<T = ()> = std::result::Result<T, Error>;

/// A symbol in backticks, demangled, for a message.
pub fn quoted(name: &str) -> String {
    format!("`{}`", crate::llvm::demangle(name))
}
