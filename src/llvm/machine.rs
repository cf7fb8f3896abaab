//! A target machine with its optimiser and its code generators. They outlive any one context.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Arc;

use super::context::{checked, initialize};
use super::convert::ToC;
use super::shim::*;
use super::{Failure, Function, Module};

#[derive(Clone, PartialEq, Eq)]
pub struct MachineSpec {
    pub triple: String,
    pub cpu: &'static str,
    pub features: String,
    pub layout: String,
    /// The code generator's level, 0 to 3.
    pub level: u8,
    pub fuse_multiply_add: bool,
}

struct TargetMachine(Opaque);

// SAFETY: only a `Machine` and its code generators use it, and they are kept together.
unsafe impl Send for TargetMachine {}
// SAFETY: as above.
unsafe impl Sync for TargetMachine {}

impl Drop for TargetMachine {
    fn drop(&mut self) {
        ffi!(llptx_machine_free(self.0))
    }
}

pub struct Machine {
    target: Arc<TargetMachine>,
    optimizer: Opaque,
    poisoned: Cell<bool>,
}

// SAFETY: between runs the optimiser holds nothing of any context or thread.
unsafe impl Send for Machine {}

impl Machine {
    /// `alias_analyses` is in the syntax of `opt -aa-pipeline`.
    pub fn new(spec: &MachineSpec, alias_analyses: &str) -> Result<Self, Failure> {
        initialize();
        let mut raw = std::ptr::null_mut();
        // SAFETY: the strings are copied.
        checked(|error| unsafe {
            llptx_machine_new(
                Bytes::new(&spec.triple),
                Bytes::new(spec.cpu),
                Bytes::new(&spec.features),
                Bytes::new(&spec.layout),
                spec.level.min(3).into(),
                spec.fuse_multiply_add,
                &mut raw,
                error,
            )
        })?;
        // SAFETY: the optimiser is freed before the machine.
        let optimizer = unsafe { llptx_optimizer_new(raw, alias_analyses.to_c()) };
        Ok(Self { target: Arc::new(TargetMachine(raw)), optimizer, poisoned: Cell::new(false) })
    }

    pub fn is_poisoned(&self) -> bool {
        self.poisoned.get()
    }

    /// Runs passes, and then drops their analyses so that the IR may be changed again.
    fn session(&self, run: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
        assert!(!self.is_poisoned(), "an optimiser was used after a fatal error");
        let result = run();
        self.poisoned.set(result.as_ref().is_err_and(|failure| failure.fatal));
        if !self.is_poisoned() {
            ffi!(llptx_forget_analyses(self.optimizer))
        }
        result
    }

    /// `passes` is in the syntax of `opt -passes`.
    pub fn run_on_module(&self, module: &Module, passes: &str) -> Result<(), Failure> {
        // SAFETY: the module is alive.
        self.session(|| {
            module.context.checked(|error| unsafe {
                llptx_run_on_module(self.optimizer, passes.to_c(), module.raw, error)
            })
        })
    }

    /// Runs each pipeline that `pipelines` yields. They share analyses, so the iterator may look
    /// at the function but must not change it.
    pub fn run_on_function<'c, 'p>(
        &self,
        module: &Module<'c>,
        function: Function<'c>,
        pipelines: impl IntoIterator<Item = &'p str>,
    ) -> Result<(), Failure> {
        assert!(!function.is_declaration());
        // SAFETY: the function is alive, and has a body.
        let run = |passes: &str| {
            module.context.checked(|error| unsafe {
                llptx_run_on_function(self.optimizer, passes.to_c(), function.to_c(), error)
            })
        };
        self.session(|| pipelines.into_iter().try_for_each(run))
    }

    /// LLVM's code generator, with the passes whose names `keep` accepts.
    pub fn code_generator<F: FnMut(&str) -> bool>(&self, mut keep: F) -> CodeGenerator {
        unsafe extern "C" fn ask<F: FnMut(&str) -> bool>(keep: *mut c_void, pass: Bytes) -> bool {
            // SAFETY: `keep` outlives the construction, which is the only caller.
            unsafe { (*keep.cast::<F>())(&String::from_utf8_lossy(pass.get())) }
        }
        let filter = PassFilter { state: (&raw mut keep).cast(), function: ask::<F> };
        // SAFETY: the generator keeps the target machine alive.
        let raw = unsafe { llptx_code_generator_new(self.target.0, &filter) };
        CodeGenerator { raw, _target: self.target.clone() }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if !self.is_poisoned() {
            ffi!(llptx_optimizer_free(self.optimizer))
        }
    }
}

/// Must stay on the same thread as its [`Machine`], with which it shares the target machine.
pub struct CodeGenerator {
    raw: Opaque,
    _target: Arc<TargetMachine>,
}

// SAFETY: between runs the passes hold nothing of any context or thread.
unsafe impl Send for CodeGenerator {}

impl CodeGenerator {
    /// Returns the PTX, and the generator for another module. This leaves the IR half lowered.
    pub fn generate(self, module: &Module) -> Result<(Vec<u8>, Self), Failure> {
        // SAFETY: the module is alive.
        let (ptx, result) = collect(|ptx| {
            module
                .context
                .checked(|error| unsafe { llptx_generate(self.raw, module.raw, ptx, error) })
        });
        match result {
            Ok(()) => Ok((ptx, self)),
            Err(failure) => {
                if failure.fatal {
                    std::mem::forget(self);
                }
                Err(failure)
            }
        }
    }
}

impl Drop for CodeGenerator {
    fn drop(&mut self) {
        ffi!(llptx_code_generator_free(self.raw))
    }
}
