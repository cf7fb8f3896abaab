//! What happens around the pipeline: one run for each architecture, then ptxas, then packaging.

use std::time::Instant;

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::stop::Stop;
use crate::task::Task;
use crate::{Compiler, Emit, Input, Options, Output, Phase, package, parallel, protected, toolkit};

pub fn build(
    compiler: &Compiler,
    inputs: &[Input],
    options: &Options,
    stop: Stop,
) -> Result<Output> {
    check_usage(options)?;
    let outputs = if options.more_archs.is_empty() {
        vec![build_one(compiler, inputs, options, stop)?]
    } else {
        let archs = options.archs();
        let threads_each = (parallel::threads(options.threads) / archs.len()).max(1);
        let build = |&arch: &crate::Arch| {
            let options = options.clone().arch(arch).threads(threads_each);
            protected(|| build_one(compiler, inputs, &options, stop)).map_err(|mut error| {
                error.diagnostics[0].notes.push(format!("while compiling for {arch}"));
                error
            })
        };
        parallel::map(&archs, options.threads, build).into_iter().collect::<Result<_>>()?
    };
    let start = Instant::now();
    let mut output = package::finish(outputs, &inputs[0].name, options)?;
    if options.emit.needs_cubin() {
        output.phases.push(Phase { name: "package".into(), time: start.elapsed() });
    }
    Ok(output)
}

fn build_one(
    compiler: &Compiler,
    inputs: &[Input],
    options: &Options,
    stop: Stop,
) -> Result<Output> {
    let mut output = Task::Translate.run(compiler, inputs, options, stop)?;
    if options.emit != Emit::Ir {
        let trace = |lines| {
            Task::Trace(lines)
                .run(compiler, inputs, options, stop)
                .map_or(Vec::new(), |it| it.warnings)
        };
        toolkit::verify_output(compiler.toolkit(), &mut output, options, stop, trace)?;
    }
    Ok(output)
}

fn check_usage(options: &Options) -> Result {
    let is_host = matches!(options.emit, Emit::Object | Emit::HostIr);
    let (problem, help) = if !is_host && options.emit != Emit::Fatbin && options.archs().len() > 1 {
        ("only a fatbin or a host object holds several architectures", "add `--emit fatbin`")
    } else if is_host && options.relocatable {
        let help = "give llptx all the modules at once, or wrap nvlink's output with `llptx wrap`";
        ("a host object needs linked device code, so it cannot be made with `-c`", help)
    } else if is_host && options.runtime == Some(crate::Runtime::Hip) {
        ("HIP does not load PTX or cubins", "wrap an AMD code object with `llptx wrap`")
    } else if options.emit == Emit::Ir && options.needs_resources() {
        ("reports and budgets come from ptxas, which does not read IR", "leave out `--emit ir`")
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Kind::Usage, problem).help(help).into())
}
