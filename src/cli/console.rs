//! Standard error: diagnostics, the progress bar, and the exit status that they add up to.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::protect::lock;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With excerpts, and in colour on a terminal
    #[default]
    Human,
    /// One JSON object on each line
    Json,
}

impl Format {
    /// For words that cannot be parsed.
    pub fn asked_in(words: &[OsString]) -> Self {
        let is_asked = |name: &str| {
            words.iter().any(|word| *word == *format!("{name}=json"))
                || words.windows(2).any(|pair| pair[0] == name && pair[1] == "json")
        };
        if is_asked("--diagnostics") || is_asked("--message-format") {
            Self::Json
        } else {
            Self::Human
        }
    }
}

pub struct Console {
    format: Format,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    status: u8,
    /// Files done and files in all, while the bar is shown.
    progress: Option<(usize, usize)>,
}

impl State {
    /// Prints `text` above the bar.
    fn print(&self, text: &str) {
        const WIDTH: usize = 30;
        const CLEAR: &str = "\r                                                  \r";
        let text = match self.progress {
            None => text.to_owned(),
            Some((done, all)) if done == all => format!("{CLEAR}{text}"),
            Some((done, all)) => {
                format!("{CLEAR}{text}[{:WIDTH$}] {done}/{all}", "=".repeat(WIDTH * done / all))
            }
        };
        // With standard error closed, there is no one left to tell.
        let _ = anstream::stderr().write_all(text.as_bytes());
    }
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self { format, state: Mutex::default() }
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn print(&self, text: &str) {
        lock(&self.state).print(text);
    }

    pub fn show(&self, diagnostics: &[Diagnostic]) {
        let line = |diagnostic: &Diagnostic| match self.format {
            Format::Human => diagnostic.render(true) + "\n",
            Format::Json => {
                let mut object = serde_json::json!(diagnostic);
                object["rendered"] = diagnostic.render(false).into();
                format!("{object}\n")
            }
        };
        if !diagnostics.is_empty() {
            self.print(&diagnostics.iter().map(line).collect::<String>());
        }
    }

    /// Shows the error, if there is one, and counts it in the exit status.
    pub fn finish(&self, result: Result) {
        let Err(error) = result else { return };
        self.show(&error.diagnostics);
        let status = match error.kind() {
            Kind::Usage => 2,
            Kind::Internal => 70,
            _ => 1,
        };
        let mut state = lock(&self.state);
        state.status = state.status.max(status);
    }

    pub fn status(&self) -> u8 {
        lock(&self.state).status
    }

    /// Does `work` for each item in parallel. One that fails does not stop the others.
    pub fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        threads: usize,
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Vec<R> {
        if items.len() > 1 && !self.is_json() && std::io::stderr().is_terminal() {
            lock(&self.state).progress = Some((0, items.len()));
            self.print("");
        }
        let results = crate::parallel::map(items, threads, |item| {
            let result = work(item).map_err(|error| self.finish(Err(error)));
            let mut state = lock(&self.state);
            state.progress = state.progress.map(|(done, all)| (done + 1, all));
            state.print("");
            result
        });
        lock(&self.state).progress = None;
        results.into_iter().flatten().collect()
    }
}
