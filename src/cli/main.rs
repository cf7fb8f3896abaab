//! The `llptx` command: arguments in, files and messages out.

mod arguments;
mod compile;
mod files;
mod inform;

use std::io::Write;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use llptx::{Diagnostic, Error, Kind};

fn main() -> ExitCode {
    let arguments = Arguments::from_command_line();
    if arguments.verbose {
        tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_max_level(tracing::Level::DEBUG)
            .without_time()
            .init();
    }
    let toolkit = arguments.toolkit.open();
    let result = toolkit.and_then(|toolkit| match arguments.command {
        Some(Command::Targets) => inform::targets(),
        Some(Command::Doctor) => inform::doctor(&toolkit),
        None => compile::run(&arguments.compile, toolkit),
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    error.diagnostics.iter().for_each(show);
    ExitCode::from(exit_status(&error))
}

fn exit_status(error: &Error) -> u8 {
    match error.kind() {
        Kind::Usage => 2,
        Kind::Internal => 70,
        _ => 1,
    }
}

fn show(diagnostic: &Diagnostic) {
    // With standard error closed, there is no one left to tell.
    let _ = writeln!(anstream::stderr(), "{}", diagnostic.render(true));
}
