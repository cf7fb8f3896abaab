//! The work that hands users' input to LLVM, and that isolation therefore moves to a worker.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Report, Result};
use crate::llvm::Context;
use crate::stop::Stop;
use crate::toolkit::{self, PtxLine};
use crate::unit::Job;
use crate::{Compiler, Emit, Input, Kind, Options, Output, link, pipeline, read};

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Reads and links.
    Read,
    /// Compiles to PTX or IR.
    Translate,
    /// Says where each of these lines came from, as one warning each.
    Trace(Vec<PtxLine>),
}

impl Task {
    pub fn run(
        &self,
        compiler: &Compiler,
        inputs: &[Input],
        options: &Options,
        stop: Stop,
    ) -> Result<Output> {
        if options.is_isolated() {
            compiler.workers.run(self, compiler, inputs, options, stop)
        } else {
            self.run_here(compiler, inputs, options)
        }
    }

    pub fn run_here(
        &self,
        compiler: &Compiler,
        inputs: &[Input],
        options: &Options,
    ) -> Result<Output> {
        let job = Job { compiler, options, target: compiler.target(options)? };
        match self {
            Self::Read => {
                let (context, report) = (Context::new(), Report::default());
                let module = link::together(read::inputs(&context, inputs, options, &report)?)?;
                crate::nvvm_version::check(&module, options).map(|()| Output::default())
            }
            Self::Translate => translate(job, inputs),
            Self::Trace(lines) => {
                let report = Report::with_places();
                let numbered = pipeline::compile(job, inputs, &report)?;
                let origin = |line| report.origin(toolkit::site_of(numbered.ptx(), line));
                Ok(Output { warnings: lines.iter().map(origin).collect(), ..Output::default() })
            }
        }
    }
}

/// Places cost time, so they come from a second run, and only when something is to be shown.
fn translate(job: Job, inputs: &[Input]) -> Result<Output> {
    let with_places = |job| pipeline::compile(job, inputs, &Report::with_places());
    let report = Report::default();
    let mut output = match pipeline::compile(job, inputs, &report) {
        Err(error) if report.lacks_places() => return Err(with_places(job).err().unwrap_or(error)),
        result => result?,
    };
    if job.options.remarks {
        let options = job.options.clone().emit(Emit::Ir);
        let notes = with_places(Job { options: &options, ..job })?.warnings;
        output.warnings.extend(notes.into_iter().filter(|note| note.kind == Kind::Remark));
    }
    (output.arch, output.ptx_version) = (job.target.arch.to_string(), Some(job.target.ptx));
    Ok(output)
}
