//! Isolated mode: LLVM runs in worker processes, which can crash or be killed.

mod request;
mod serve;
mod worker;

use std::ffi::OsString;
use std::sync::Mutex;

use request::Request;
pub use serve::serve;
use worker::{Fault, Worker};

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::protect::lock;
use crate::read::is_bitcode;
use crate::stop::Stop;
use crate::task::Task;
use crate::{Compiler, Input, Options, Output};

const MOST_IDLE: usize = 64;

/// The workers that no compile is using.
#[derive(Default)]
pub struct Workers {
    idle: Mutex<Vec<Worker>>,
    host: Option<Vec<OsString>>,
}

impl Workers {
    pub fn hosted_by(command: Vec<OsString>) -> Self {
        Self { idle: Mutex::default(), host: Some(command) }
    }

    pub fn run(
        &self,
        task: &Task,
        compiler: &Compiler,
        inputs: &[Input],
        options: &Options,
        stop: Stop,
    ) -> Result<Output> {
        let request = Request::new(task, compiler, inputs, options)?;
        let how = match self.ask(&request, options, stop) {
            Ok(result) => return result,
            Err(Fault::Stopped(error)) => return Err(error),
            Err(Fault::Died(how)) => how,
        };
        // LLVM's reader trusts bitcode, so a crash there is the input's fault.
        for input in inputs.iter().filter(|input| is_bitcode(&input.bytes)) {
            let request =
                Request::new(&Task::Read, compiler, std::slice::from_ref(input), options)?;
            if let Err(Fault::Died(_)) = self.ask(&request, options, stop) {
                let error = Diagnostic::invalid(format!("{} is damaged bitcode", input.name));
                return Err(error.note(format!("LLVM's reader crashed on it ({how})")).into());
            }
        }
        Err(Diagnostic::new(Kind::Internal, format!("the compiler crashed ({how})")).into())
    }

    fn ask(
        &self,
        request: &Request,
        options: &Options,
        stop: Stop,
    ) -> std::result::Result<Result<Output>, Fault> {
        let mut worker = match self.take_idle(options.memory_limit) {
            Some(worker) => worker,
            None => Worker::start(self.host.as_deref(), options.memory_limit, stop)?,
        };
        let result = worker.ask(request, stop)?;
        // After a bug the worker's state is in doubt.
        let is_sound = !result.as_ref().is_err_and(|error| error.kind() == Kind::Internal);
        if is_sound && !worker.is_worn() {
            let mut idle = lock(&self.idle);
            if idle.len() == MOST_IDLE {
                idle.remove(0);
            }
            idle.push(worker);
        }
        Ok(result)
    }

    /// A worker that has served a larger limit may hold more memory than this one allows.
    fn take_idle(&self, memory_limit: Option<u64>) -> Option<Worker> {
        let mut idle = lock(&self.idle);
        while let Some(at) = idle.iter().rposition(|worker| worker.memory_limit == memory_limit) {
            let mut worker = idle.remove(at);
            if worker.is_usable() {
                return Some(worker);
            }
        }
        None
    }
}
