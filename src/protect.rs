//! Keeps a compile from harming the thread that asked for it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use corosensei::stack::DefaultStack;

use crate::diagnostic::{Diagnostic, Kind};

/// LLVM recurses over types, constants and instructions. Only the pages that it touches exist.
const STACK_BYTES: usize = 256 << 20;
const MOST_IDLE_STACKS: usize = 32;

static IDLE_STACKS: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

thread_local! {
    static IS_PROTECTED: Cell<bool> = const { Cell::new(false) };
}

/// Locks state that every holder leaves whole, even one that panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on a large stack, and turns a panic into an error.
#[doc(hidden)]
pub fn protected<T>(work: impl FnOnce() -> Result<T, crate::Error>) -> Result<T, crate::Error> {
    let caught = || {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(Diagnostic::new(Kind::Internal, format!("llptx failed: {text}")).into())
        })
    };
    if IS_PROTECTED.get() {
        return caught();
    }
    silence_our_panics();
    let idle = lock(&IDLE_STACKS).pop();
    let mut stack = idle.map_or_else(|| DefaultStack::new(STACK_BYTES), Ok).map_err(|error| {
        Diagnostic::new(Kind::Memory, format!("no memory for a stack: {error}"))
    })?;
    IS_PROTECTED.set(true);
    let result = corosensei::on_stack(&mut stack, caught);
    IS_PROTECTED.set(false);
    let mut idle = lock(&IDLE_STACKS);
    if idle.len() < MOST_IDLE_STACKS {
        idle.push(stack);
    }
    result
}

/// Rust prints a panic before it can be caught. The host's own panics still reach its hook.
fn silence_our_panics() {
    static ONCE: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    ONCE.call_once(|| {
        let hosts = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if IS_PROTECTED.get() { tracing::debug!("{panic}") } else { hosts(panic) }
        }));
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_an_error() {
        let error = super::protected::<()>(|| panic!("on purpose")).unwrap_err();
        assert_eq!(error.kind(), crate::Kind::Internal);
        assert!(error.to_string().contains("on purpose"));
    }
}
