//! The steps of a compile, in order.

use std::time::Instant;

use crate::diagnostic::{Report, Result};
use crate::llvm::Context;
use crate::unit::{Job, Unit};
use crate::{Emit, Input, Output, Phase, check, emit, legalize, link, optimize, read};
use crate::{nvvm_version, remarks, specialize, split};

pub fn compile(job: Job, inputs: &[Input], report: &Report) -> Result<Output> {
    let mut clock = Clock::default();
    let context = Context::new();

    let modules = clock.time("read", || read::inputs(&context, inputs, job.options, report))?;
    let module = clock.time("link", || link::together(modules))?;
    let engine = clock.time("set up", || job.compiler.engines.lend(job.machine_for(&module)))?;
    let unit = Unit::new(job, &module, &engine, report);
    nvvm_version::check(&module, job.options)?;
    specialize::apply(&unit)?;
    clock.time("import", || link::complete(&unit))?;
    remarks::note_requests(&unit);
    clock.time("prepare", || legalize::before_optimizing(&unit))?;
    clock.time("inline", || optimize::whole_module(&unit))?;
    let mut output = match split::plan(&unit)
        .and_then(|parts| clock.time("parts", || in_parts(&unit, &parts)))
    {
        Some(output) => output,
        None => {
            finish(&unit, &mut clock)?;
            match job.options.emit {
                Emit::Ir => Output { text: module.to_text(), ..Output::default() },
                _ => clock.time("emit", || emit::module(&unit))?,
            }
        }
    };

    context.take_warnings().into_iter().for_each(|warning| report.warn(warning));
    output.warnings = report.take_warnings();
    output.phases = clock.phases;
    Ok(output)
}

/// The steps that look at one function at a time, up to code generation.
fn finish(unit: &Unit, clock: &mut Clock) -> Result {
    clock.time("optimize", || optimize::functions(unit))?;
    clock.time("legalize", || legalize::after_optimizing(unit))?;
    clock.time("check", || check::module(unit))?;
    remarks::collect(unit);
    Ok(())
}

fn in_parts(unit: &Unit, parts: &[split::Part]) -> Option<Output> {
    emit::make_names_legal(unit);
    let pieces = split::compile(unit, parts, |part| finish(part, &mut Clock::default()));
    Some(emit::join(unit, pieces?))
}

#[derive(Default)]
struct Clock {
    phases: Vec<Phase>,
}

impl Clock {
    fn time<T>(&mut self, name: &'static str, step: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = step();
        let time = start.elapsed();
        tracing::debug!(?time, "{name}");
        self.phases.push(Phase { name: name.into(), time });
        result
    }
}
