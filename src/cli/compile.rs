//! `llptx INPUT...`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::arguments::Arguments;
use super::console::Console;
use super::files::{self, Destination};
use super::{batch, crash, depfile};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::package::HEADER_BANNER;
use crate::{Compiler, Emit, Options, Output, Phase, Resources, Verify};

/// What all the compiles of one call share.
pub struct Session<'a> {
    pub arguments: &'a Arguments,
    pub compiler: &'a Compiler,
    pub console: &'a Console,
    pub options: Options,
}

pub fn extension(emit: Emit) -> &'static str {
    match emit {
        Emit::Ptx => "ptx",
        Emit::Ir => "opt.ll",
        Emit::Json => "json",
        Emit::Cubin => "cubin",
        Emit::Fatbin => "fatbin",
        Emit::Object => "o",
        Emit::HostIr => "host.ll",
    }
}

pub fn run(arguments: &Arguments, compiler: &Compiler, console: &Console) -> Result {
    let words = &arguments.words;
    let options = words.options().verify(words.verify.unwrap_or(Verify::Auto));
    let mut session = Session { arguments, compiler, console, options };
    // One file's crash must not stop the others.
    session.options.isolated |= arguments.out_dir.is_some() || !crash::arm(session.sources());
    words.add_libraries(compiler, &mut session.options)?;

    let (asked, first) = (arguments.depfile.as_deref(), &arguments.inputs[0]);
    let depfile = asked
        .map(|path| Destination::choose(Some(path), first, "d", session.sources()))
        .transpose()?;
    let rules = match &arguments.out_dir {
        Some(folder) => batch::run(&mut session, folder)?,
        None => {
            let (asked, extension) = (arguments.output.as_deref(), extension(words.emit));
            let destination = Destination::choose(asked, first, extension, session.sources())?;
            session.compile(&arguments.inputs, &destination)?
        }
    };
    depfile.map_or(Ok(()), |depfile| depfile.write(&rules))
}

impl<'a> Session<'a> {
    pub fn libraries(&self) -> impl Iterator<Item = &'a PathBuf> + Clone + use<'a> {
        self.arguments.words.libraries.iter().chain(&self.arguments.words.openmp_runtime)
    }

    /// Every file that the call reads.
    pub fn sources(&self) -> impl Iterator<Item = &'a PathBuf> + Clone + use<'a> {
        self.arguments.inputs.iter().chain(self.libraries())
    }

    /// Compiles `paths` to one output, and returns its rule for the depfile.
    pub fn compile(&self, paths: &[PathBuf], destination: &Destination) -> Result<Vec<u8>> {
        let inputs: Vec<_> = paths.iter().map(|path| files::read(path)).collect::<Result<_>>()?;
        let result = self.compiler.compile(&inputs, &self.options);
        let mut output = crash::judge(result, self, &inputs)?;
        let rule = match self.arguments.depfile {
            Some(_) => depfile::rule(self, destination, paths)?,
            None => Vec::new(),
        };
        let is_empty =
            output.kernels.is_empty() && output.functions.is_empty() && output.variables.is_empty();
        if is_empty && self.options.emit != Emit::Ir {
            let message = "the module has no kernel and exports nothing, so the PTX is empty";
            let help = "a kernel is defined as `define ptx_kernel void @name(...)`";
            output.warnings.push(Diagnostic::new(Kind::Warning, message).help(help));
        }
        for warning in output.warnings.iter_mut().filter(|_| self.arguments.out_dir.is_some()) {
            warning.notes.push(format!("while compiling {}", inputs[0].name));
        }
        self.console.show(&output.warnings);
        write(&output, destination, self.arguments.header.as_deref(), self.sources())?;

        let title = match self.arguments.out_dir {
            Some(_) => format!("{}:\n", inputs[0].name),
            None => String::new(),
        };
        if self.options.report {
            let table = title.clone() + &Resources::table(&output.resources);
            match destination {
                Destination::Standard => self.console.print(&table),
                Destination::File(_) => Destination::Standard.write(table.as_bytes())?,
            }
        }
        if self.arguments.time {
            self.console.print(&(title + &time_table(&output.phases)));
        }
        Ok(rule)
    }
}

/// Writes the output, after its header if it has one. So a build tool never sees a new object
/// beside an old header.
pub fn write<'a>(
    output: &Output,
    destination: &Destination,
    header_path: Option<&Path>,
    sources: impl Iterator<Item = &'a PathBuf>,
) -> Result {
    let object = destination.path().filter(|path| path.is_file() || !path.exists());
    let beside = object.map(|path| path.with_extension("h"));
    if let Some((header, path)) = output.header.as_ref().zip(header_path.or(beside.as_deref())) {
        let is_foreign =
            || std::fs::read(path).is_ok_and(|old| !old.starts_with(HEADER_BANNER.as_bytes()));
        if Some(path) == object || header_path.is_none() && is_foreign() {
            let message =
                format!("the header would replace {}, which is not llptx's header", path.display());
            return Err(Diagnostic::invalid(message).help("name another with `--header`").into());
        }
        Destination::choose(Some(path), path, "h", sources)?.write(header.as_bytes())?;
    }
    destination.write(output.bytes())
}

fn time_table(phases: &[Phase]) -> String {
    let total: Duration = phases.iter().map(|phase| phase.time).sum();
    let rows = phases.iter().map(|phase| (&*phase.name, phase.time)).chain([("total", total)]);
    let row = |(name, time): (&str, Duration)| {
        let share = time.div_duration_f64(total) * 100.0;
        format!("{name:10}{:10.2}{share:7.1}%\n", time.as_secs_f64() * 1e3)
    };
    format!("{:10}{:>10}{:>8}\n{}", "phase", "ms", "share", rows.map(row).collect::<String>())
}
