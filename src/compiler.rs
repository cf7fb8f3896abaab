//! The compiler object, and what protects its host.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use corosensei::stack::DefaultStack;

use crate::check::Requirements;
use crate::diagnostic::{Diagnostic, Kind, Report, Result};
use crate::engine::Engines;
use crate::link::Builtins;
use crate::target::Target;
use crate::unit::Job;
use crate::{Error, Input, Options, Output, PtxVersion, Toolkit, pipeline};

/// LLVM recurses over types, constants and instructions. Only the pages that it touches exist.
const STACK_BYTES: usize = 256 << 20;

/// Compiles IR to PTX. Keep one and share it among threads: it holds target machines and prepared
/// library functions, so later compiles are quicker than the first.
#[derive(Default)]
pub struct Compiler {
    toolkit: Toolkit,
    pub(crate) engines: Engines,
    pub(crate) builtins: Builtins,
    pub(crate) requirements: Requirements,
    stacks: Mutex<Vec<DefaultStack>>,
}

impl Compiler {
    /// A compiler that looks for ptxas and libdevice when it first needs them.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_toolkit(toolkit: Toolkit) -> Self {
        Self { toolkit, ..Self::default() }
    }

    pub fn toolkit(&self) -> &Toolkit {
        &self.toolkit
    }

    /// Links `inputs` and compiles them to one PTX module.
    pub fn compile(
        &self,
        inputs: &[Input],
        options: &Options,
    ) -> std::result::Result<Output, Error> {
        let job = Job { compiler: self, options, target: self.target(options)? };
        self.protected(|| {
            let report = Report::default();
            let error = match pipeline::compile(job, inputs, &report) {
                Err(error) if report.lacks_places() => error,
                result => return result,
            };
            // Places cost time, so only a compile that failed pays for them.
            Err(pipeline::compile(job, inputs, &Report::with_places()).err().unwrap_or(error))
        })
    }

    /// Runs `work` on a large stack, and turns a panic into an error.
    pub(crate) fn protected<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let bug =
            |message: &str| Diagnostic::new(Kind::Internal, format!("llptx failed: {message}"));
        let idle = self.stacks.lock().expect("no panic under the lock").pop();
        let mut stack =
            idle.map_or_else(|| DefaultStack::new(STACK_BYTES), Ok).map_err(|error| {
                Diagnostic::new(Kind::Limit, format!("no memory for a stack: {error}"))
            })?;
        let result = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(work)));
        self.stacks.lock().expect("no panic under the lock").push(stack);
        result.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(bug(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")).into())
        })
    }

    fn target(&self, options: &Options) -> Result<Target> {
        let arch = options.arch;
        let (oldest, newest) = (arch.oldest_ptx(), arch.newest_ptx());
        let ptx = match options.ptx_version {
            Some(asked) if (oldest..=newest).contains(&asked) => asked,
            Some(asked) => {
                let message = format!("{arch} needs PTX {oldest} to {newest}, not {asked}");
                return Err(Diagnostic::new(Kind::Usage, message).into());
            }
            None => self.toolkit.newest_ptx().unwrap_or(PtxVersion::NEWEST).clamp(oldest, newest),
        };
        Ok(Target { arch, ptx })
    }
}
