//! `llptx INPUT... --out-dir FOLDER`

use std::collections::HashMap;
use std::path::Path;

use super::compile::{Session, extension};
use super::files::{Destination, is_standard};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::{Error, parallel};

/// Returns the depfile's rules for the outputs that were written.
pub fn run(session: &mut Session, folder: &Path) -> Result<Vec<u8>> {
    let (inputs, extension) = (&session.arguments.inputs, extension(session.options.emit));
    let mut makers = HashMap::new();
    let mut jobs = Vec::new();
    for input in inputs {
        let name = if is_standard(input) {
            "stdin".as_ref()
        } else {
            input.file_name().unwrap_or_default()
        };
        let output = folder.join(Path::new(name).with_extension(extension));
        match makers.insert(output.clone(), input) {
            None => jobs.push((input, output)),
            Some(other) if other == input => {}
            Some(other) => {
                let [other, input, output] = [other, input, &output].map(|path| path.display());
                let message = format!("{other} and {input} would both be written to {output}");
                return Err(Diagnostic::new(Kind::Usage, message).into());
            }
        }
    }
    std::fs::create_dir_all(folder).map_err(|error| {
        Diagnostic::new(Kind::Toolkit, format!("cannot create {}: {error}", folder.display()))
    })?;

    let threads = parallel::threads(session.options.threads);
    session.options.threads = (threads / jobs.len()).max(1);
    let session = &*session;
    let rules = session.console.for_each(&jobs, threads, |&(input, ref output)| {
        let sources = [input].into_iter().chain(session.libraries());
        let destination = Destination::choose(Some(output), input, extension, sources)?;
        session.compile(std::slice::from_ref(input), &destination).map_err(|mut error: Error| {
            error.diagnostics[0].notes.push(format!("while compiling {}", input.display()));
            error
        })
    });
    Ok(rules.concat())
}
