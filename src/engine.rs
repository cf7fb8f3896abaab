//! Target machines and pass managers, which cost more to make than a small kernel to compile.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Mutex;

use crate::diagnostic::Result;
use crate::llvm::{CodeGenerator, Machine, MachineSpec};

/// A target machine keeps the name of every parameter that it has seen, so it is replaced in time.
const MOST_USES: u32 = 500;
const MOST_IDLE: usize = 32;

/// Without the type-based one. GPU code reads memory as several types all the time, against C++'s
/// rules: with it, CUB's radix sort loses its counters.
const ALIAS_ANALYSES: &str = "nvptx-aa,basic-aa,scoped-noalias-aa";

pub struct Engine {
    pub spec: MachineSpec,
    pub machine: Machine,
    /// Each with the key of the pass list that it was made for.
    pub generators: RefCell<Vec<(u32, CodeGenerator)>>,
    uses: u32,
}

/// The engines that no compile is using.
#[derive(Default)]
pub struct Engines(Mutex<Vec<Engine>>);

impl Engines {
    pub fn lend(&self, spec: MachineSpec) -> Result<Lease<'_>> {
        let mut idle = self.0.lock().expect("no panic under the lock");
        let found = idle.iter().rposition(|engine| engine.spec == spec).map(|at| idle.remove(at));
        drop(idle);
        let engine = match found {
            Some(engine) => engine,
            None => Engine {
                machine: Machine::new(&spec, ALIAS_ANALYSES)?,
                spec,
                generators: RefCell::default(),
                uses: 0,
            },
        };
        Ok(Lease { engine: Some(engine), home: self })
    }
}

/// An engine that goes back to its pool when dropped.
pub struct Lease<'a> {
    engine: Option<Engine>,
    home: &'a Engines,
}

impl Deref for Lease<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine.as_ref().expect("held until dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut engine = self.engine.take().expect("held until dropped");
        engine.uses += 1;
        if engine.uses < MOST_USES && !engine.machine.is_poisoned() && !std::thread::panicking() {
            let mut idle = self.home.0.lock().expect("no panic under the lock");
            if idle.len() == MOST_IDLE {
                idle.remove(0);
            }
            idle.push(engine);
        }
    }
}
