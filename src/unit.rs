//! What the steps of a compile work on.

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Report, Result};
use crate::engine::Engine;
use crate::llvm::{Builder, Function, Instruction, MachineSpec, Module, Slot};
use crate::target::Target;
use crate::{Compiler, OptLevel, Options};

/// Called in place of what cannot be compiled, with an index into [`Unit::refusals`].
pub const REFUSAL: &str = "llvm.llptx.refusal";

/// One compile's settings, which all of its modules and threads share.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub compiler: &'a Compiler,
    pub options: &'a Options,
    pub target: Target,
}

impl Job<'_> {
    /// The machine that compiles `module` for this job.
    pub fn machine_for(self, module: &Module) -> MachineSpec {
        MachineSpec {
            triple: module.triple(),
            cpu: self.target.arch.name(),
            features: format!("+ptx{}", self.target.ptx.tenths()),
            layout: module.layout_text(),
            level: if self.options.opt_level == OptLevel::O0 { 0 } else { 2 },
            fuse_multiply_add: self.options.fma,
        }
    }
}

/// A module, and the tools to work on it.
pub struct Unit<'a, 'c> {
    pub job: Job<'a>,
    pub module: &'a Module<'c>,
    pub engine: &'a Engine,
    pub report: &'a Report,
    pub refusals: RefCell<Vec<Diagnostic>>,
    /// The IR's name for each symbol that has another in the PTX.
    pub original_names: RefCell<rustc_hash::FxHashMap<String, String>>,
}

impl<'a> std::ops::Deref for Unit<'a, '_> {
    type Target = Job<'a>;

    fn deref(&self) -> &Job<'a> {
        &self.job
    }
}

impl<'a, 'c> Unit<'a, 'c> {
    pub fn new(
        job: Job<'a>,
        module: &'a Module<'c>,
        engine: &'a Engine,
        report: &'a Report,
    ) -> Self {
        Self {
            job,
            module,
            engine,
            report,
            refusals: RefCell::default(),
            original_names: RefCell::default(),
        }
    }

    pub fn builder(&self) -> Builder<'a, 'c> {
        Builder::new(self.module)
    }

    pub fn optimizes(&self, function: Function) -> bool {
        self.options.opt_level != OptLevel::O0 && !function.has("optnone")
    }

    pub fn run_passes(&self, passes: &str) -> Result {
        Ok(self.engine.machine.run_on_module(self.module, passes)?)
    }

    pub fn run_function_passes(&self, function: Function<'c>, passes: &str) -> Result {
        Ok(self.engine.machine.run_on_function(self.module, function, [passes])?)
    }

    /// Replaces `instruction` by a mark that becomes `error` unless the code proves dead.
    pub fn refuse(&self, instruction: Instruction<'c>, error: Diagnostic) {
        let builder = self.builder();
        let mut refusals = self.refusals.borrow_mut();
        let index = builder.before(instruction).i32(refusals.len() as i64);
        let mark = builder.call(REFUSAL, builder.types.void(), &[index]).as_call().expect("a call");
        mark.attributes(Slot::Function).add("nomerge");
        refusals.push(error);
        if instruction.is_used() {
            // Not poison, which would make the code around the mark look dead.
            let pointer = builder.types.pointer(0);
            let somewhere = builder.asm("", "=l", pointer, &[]);
            instruction.replace_uses(builder.load(instruction.ty(), somewhere, 1).value());
        }
        instruction.erase();
    }
}
