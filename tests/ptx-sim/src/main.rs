//! Runs a launch file on PTX modules, prints what they executed, and compares their results.

use std::path::Path;
use std::process::ExitCode;

use ptx_sim::launch::{Launch, LaunchError, Outcome, read_text};

const USAGE: &str = "usage: ptx-sim LAUNCH.toml A.ptx [B.ptx ...]";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [launch, first, others @ ..] = arguments.as_slice() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match compare(launch, first, others) {
        Ok(()) => ExitCode::SUCCESS,
        Err((file, error)) => {
            eprintln!("error: {file}: {error}");
            ExitCode::FAILURE
        }
    }
}

/// An error comes with the file that it is about.
fn compare<'a>(
    launch: &'a str,
    first: &'a str,
    others: &'a [String],
) -> Result<(), (&'a str, LaunchError)> {
    let launch = Launch::read(Path::new(launch)).map_err(|error| (launch, error))?;
    let reference = run(&launch, first).map_err(|error| (first, error))?;
    for other in others {
        let comparison =
            run(&launch, other).and_then(|outcome| launch.compare(&outcome, &reference));
        comparison.map_err(|error| (other.as_str(), error))?;
        println!("{other} agrees with {first}");
    }
    Ok(())
}

fn run(launch: &Launch, file: &str) -> Result<Outcome, LaunchError> {
    let outcome = launch.run(&read_text(Path::new(file))?)?;
    outcome.calls.iter().for_each(|call| print!("{}", call.printed));
    print!("{file}:\n{}", outcome.counts());
    Ok(outcome)
}
