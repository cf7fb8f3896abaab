//! What ends a wait for another process: a deadline, a cancellation or Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::Options;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::llvm::signals;

/// How often a wait looks up.
pub const TICK: Duration = Duration::from_millis(10);

/// Stops, from any thread, the compiles whose options hold it. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn new() -> Self {
        Self::default()
    }

    /// Running compiles fail within milliseconds, and later ones at once.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy)]
pub struct Stop<'a> {
    options: &'a Options,
    start: Instant,
}

impl<'a> Stop<'a> {
    /// Starts the clock of a compile.
    pub fn new(options: &'a Options) -> Self {
        Self { options, start: Instant::now() }
    }

    pub fn check(self) -> Result {
        let is_cancelled =
            self.options.cancellation.as_ref().is_some_and(Cancellation::is_cancelled);
        if is_cancelled || signals::is_interrupted() {
            return Err(Diagnostic::new(Kind::Cancelled, "the compile was cancelled").into());
        }
        match self.options.time_limit {
            Some(limit) if self.start.elapsed() > limit => {
                let message = format!("the compile ran past its time limit of {limit:?}");
                Err(Diagnostic::new(Kind::Timeout, message).into())
            }
            _ => Ok(()),
        }
    }
}
