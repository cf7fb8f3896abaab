//! `llptx verify` and `llptx wrap`

use super::arguments::{Verify, Wrap};
use super::compile::{extension, write};
use super::console::Console;
use super::files::{self, Destination};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::{Compiler, Entry, EntryKind, Options, Resources, Runtime};

pub fn verify(arguments: &Verify, compiler: &Compiler, console: &Console) -> Result {
    let mut options = arguments.words.apply(Options::default());
    options.report |= arguments.json;
    let reports = console.for_each(&arguments.files, arguments.threads, |path| {
        let input = files::read(path)?;
        let output = compiler.verify(&input, &options)?;
        console.show(&output.warnings);
        let (file, resources) = (&input.name, &output.resources);
        Ok(match arguments.files.len() {
            _ if arguments.json => {
                format!("{}\n", serde_json::json!({ "file": file, "resources": resources }))
            }
            _ if !options.report => String::new(),
            1 => Resources::table(resources),
            _ => format!("{file}:\n{}", Resources::table(resources)),
        })
    });
    Destination::Standard.write(reports.concat().as_bytes())
}

pub fn wrap(arguments: &Wrap, compiler: &Compiler) -> Result {
    let Wrap { image: path, emit, .. } = arguments;
    let destination = Destination::choose(
        arguments.output.as_deref(),
        path,
        extension(*emit),
        [path].into_iter(),
    )?;
    let options =
        arguments.words.apply(Options::new(arguments.arch.unwrap_or_default()).emit(*emit));
    let image = files::read(path)?;
    if options.runtime == Some(Runtime::OpenMp)
        && arguments.arch.is_none()
        && crate::package::is_cubin(&image.bytes)
    {
        return Err(Diagnostic::new(Kind::Usage, "an OpenMP cubin needs its `--arch`").into());
    }
    let sized = |given: &[(String, u64)], kind: fn(u64) -> EntryKind| {
        given.iter().map(|(name, size)| Entry::new(name, kind(*size))).collect::<Vec<_>>()
    };
    let entries = [
        arguments.kernel.iter().map(|name| Entry::new(name, EntryKind::Kernel)).collect(),
        sized(&arguments.variable, EntryKind::Variable),
        sized(&arguments.constant, EntryKind::Constant),
        sized(&arguments.managed, EntryKind::Managed),
    ];
    let output = compiler.wrap(&image, &entries.concat(), &options)?;
    write(&output, &destination, arguments.header.as_deref(), [path].into_iter())
}
