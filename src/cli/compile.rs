//! `llptx INPUT...`

use std::io::Write;
use std::time::Duration;

use llptx::{Compiler, Diagnostic, Emit, Error, Kind, Phase, Toolkit};

use crate::arguments::Compile;
use crate::files::{self, Destination};

pub fn run(arguments: &Compile, toolkit: Toolkit) -> Result<(), Error> {
    let extension = match arguments.emit {
        Emit::Ptx => "ptx",
        Emit::Ir => "opt.ll",
    };
    let sources = || arguments.inputs.iter().chain(&arguments.libraries);
    let destination = Destination::choose(
        arguments.output.as_deref(),
        &arguments.inputs[0],
        extension,
        sources(),
    )?;
    // The process ends next, and freeing LLVM's objects first would only take time.
    let compiler: &Compiler = Box::leak(Box::new(Compiler::with_toolkit(toolkit)));
    let inputs: Vec<_> =
        arguments.inputs.iter().map(|path| files::read(path)).collect::<Result<_, _>>()?;
    let libraries = arguments.libraries.iter().map(|path| compiler.library(&files::read(path)?));
    let options = arguments.options().libraries(libraries.collect::<Result<Vec<_>, _>>()?);
    let runtime = arguments.openmp_runtime.as_ref().map(|it| compiler.library(&files::read(it)?));
    let options = options.openmp_runtime(runtime.transpose()?);

    let output = compiler.compile(&inputs, &options)?;
    output.warnings.iter().for_each(crate::show);
    if options.emit == Emit::Ptx
        && output.kernels.is_empty()
        && output.functions.is_empty()
        && output.variables.is_empty()
    {
        let warning = Diagnostic::new(
            Kind::Warning,
            "the module has no kernel and exports nothing, so the PTX is empty",
        );
        crate::show(&warning.help("a kernel is defined as `define ptx_kernel void @name(...)`"));
    }
    destination.write(output.ptx().as_bytes())?;
    if arguments.time {
        let _ = std::io::stderr().write_all(time_table(&output.phases).as_bytes());
    }
    Ok(())
}

fn time_table(phases: &[Phase]) -> String {
    let total: Duration = phases.iter().map(|phase| phase.time).sum();
    let rows = phases.iter().map(|phase| (phase.name, phase.time)).chain([("total", total)]);
    let row = |(name, time): (&str, Duration)| {
        format!(
            "{name:10}{:10.2}{:7.1}%\n",
            time.as_secs_f64() * 1e3,
            time.div_duration_f64(total) * 100.0
        )
    };
    format!("{:10}{:>10}{:>8}\n{}", "phase", "ms", "share", rows.map(row).collect::<String>())
}
