//! The compiler object.

use crate::cache::Cache;
use crate::check::Requirements;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::engine::Engines;
use crate::isolate::Workers;
use crate::link::Builtins;
use crate::stop::Stop;
use crate::target::Target;
use crate::task::Task;
use crate::{Input, Library, Options, Output, Toolkit, driver, protected, toolkit};

/// Compiles IR to PTX. Keep one and share it among threads: it holds target machines, prepared
/// library functions and worker processes, so later compiles are quicker than the first.
#[derive(Default)]
pub struct Compiler {
    toolkit: Toolkit,
    pub(crate) engines: Engines,
    pub(crate) builtins: Builtins,
    pub(crate) requirements: Requirements,
    pub(crate) cache: Cache,
    pub(crate) workers: Workers,
}

impl Compiler {
    /// A compiler that looks for ptxas and libdevice when it first needs them.
    pub fn new() -> Self {
        Self::default()
    }

    /// A compiler with the ptxas and libdevice of `toolkit`.
    pub fn with_toolkit(toolkit: Toolkit) -> Self {
        Self { toolkit, ..Self::default() }
    }

    /// Where llptx is part of a plug-in that needs its host's symbols, as a Python extension does,
    /// this names a program with those symbols for workers to load it into. The command must do
    /// nothing when it runs: `python -c ""`.
    #[must_use]
    pub fn with_worker_host(self, command: Vec<std::ffi::OsString>) -> Self {
        Self { workers: Workers::hosted_by(command), ..self }
    }

    /// The ptxas and libdevice in use.
    pub fn toolkit(&self) -> &Toolkit {
        &self.toolkit
    }

    /// Links `inputs`, and compiles them to what [`Options::emit`] names.
    ///
    /// ```
    /// # use llptx::{Compiler, Input, Kind, Options};
    /// let input = Input::new("bad.ll", "define void @f() { frobnicate }".as_bytes());
    /// let error = Compiler::new().compile(&[input], &Options::default()).unwrap_err();
    /// assert_eq!(error.kind(), Kind::Invalid);
    /// assert_eq!(error.diagnostics[0].location.as_ref().unwrap().column, 20);
    /// ```
    pub fn compile(&self, inputs: &[Input], options: &Options) -> Result<Output> {
        protected(|| {
            let stop = Stop::new(options);
            stop.check()?;
            self.cache.get_or_make(&self.toolkit, inputs, options, || {
                driver::build(self, inputs, options, stop)
            })
        })
    }

    /// Only reads and links `inputs`, which shows whether they are valid IR.
    pub fn check(&self, inputs: &[Input], options: &Options) -> Result {
        protected(|| Task::Read.run(self, inputs, options, Stop::new(options)).map(drop))
    }

    /// As [`library`](Self::library). If `options` ask for isolation, a worker reads the input
    /// first, so that one which crashes LLVM is an error.
    pub fn library_for(&self, input: &Input, options: &Options) -> Result<Library> {
        if options.is_isolated() {
            self.check(std::slice::from_ref(input), options)?;
        }
        self.library(input)
    }

    /// Has ptxas check PTX from any source, for the architecture that the text names. The options
    /// that concern ptxas apply: `relocatable`, `ptxas_flags`, `report` and the budgets.
    pub fn verify(&self, ptx: &Input, options: &Options) -> Result<Output> {
        protected(|| toolkit::verify_text(&self.toolkit, ptx, options))
    }

    /// Runs `work` on a large stack, and turns a panic into an error.
    pub(crate) fn protected<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        protected(work)
    }

    pub(crate) fn target(&self, options: &Options) -> Result<Target> {
        let arch = options.arch;
        let (oldest, newest) = (arch.oldest_ptx(), arch.newest_ptx());
        let ptx = match options.ptx_version {
            Some(asked) if (oldest..=newest).contains(&asked) => asked,
            Some(asked) => {
                let message = format!("{arch} needs PTX {oldest} to {newest}, not {asked}");
                return Err(Diagnostic::new(Kind::Usage, message).into());
            }
            None => {
                match self.toolkit.ptxas().map(|it| it.introduce(options, Stop::new(options))) {
                    Some(Ok(known)) => known.clamp(oldest, newest),
                    Some(Err(stopped)) if stopped.kind() != Kind::Toolkit => return Err(stopped),
                    // A broken ptxas matters only to a compile that runs it.
                    _ => newest,
                }
            }
        };
        Ok(Target { arch, ptx })
    }
}
