//! The `llptx` command: arguments in, files and messages out.

mod arguments;
mod batch;
mod compile;
mod console;
mod crash;
mod depfile;
mod files;
mod inform;
mod tools;

use std::ffi::OsString;

use arguments::{Arguments, Command};
use console::Console;

use crate::diagnostic::Result;
use crate::llvm::signals;
use crate::{Compiler, Toolkit};

/// Runs the command, and returns its exit status. It takes over the process's signals.
pub fn run(words: impl Iterator<Item = OsString>) -> u8 {
    run_with(words, |compiler| compiler)
}

/// As [`run`], for a host that must prepare the compiler.
pub fn run_with(
    words: impl Iterator<Item = OsString>,
    prepare: impl FnOnce(Compiler) -> Compiler,
) -> u8 {
    let arguments = match Arguments::from_words(words.collect()) {
        Ok(arguments) => arguments,
        Err(status) => return status,
    };
    if arguments.verbose {
        tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_max_level(tracing::Level::DEBUG)
            .without_time()
            .init();
    }
    signals::defer_interrupts();
    let console = Console::new(arguments.diagnostics);
    let toolkit = Toolkit::at(arguments.ptxas.clone(), arguments.libdevice.clone());
    console.finish(toolkit.and_then(|toolkit| {
        // The process ends next, and freeing LLVM's objects first would only take time.
        let compiler = Box::leak(Box::new(prepare(Compiler::with_toolkit(toolkit))));
        dispatch(&arguments, compiler, &console)
    }));
    console.status()
}

fn dispatch(arguments: &Arguments, compiler: &Compiler, console: &Console) -> Result {
    match &arguments.command {
        None => compile::run(arguments, compiler, console),
        Some(Command::Verify(verify)) => tools::verify(verify, compiler, console),
        Some(Command::Wrap(wrap)) => tools::wrap(wrap, compiler),
        Some(Command::Targets) => inform::targets(),
        Some(Command::Doctor) => inform::doctor(compiler.toolkit()),
        Some(Command::Completions { shell }) => inform::completions(*shell),
        Some(Command::Man) => inform::man(),
    }
}
