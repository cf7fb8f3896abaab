//! Which passes of LLVM's code generator run. Every pass that is not listed here does.

use crate::unit::Unit;

/// llptx has done their work by now.
const DONE: &[&str] = &[
    "nvvm-reflect",
    "nvptx-assign-valid-global-names",
    "generic-to-nvvm",
    "nvptx-lower-ctor-dtor",
    "nvptx-atomic-lower",
    "lowerinvoke",
];

/// They serve hosts: garbage collectors, instrumentation, stack protection, other languages.
const FOR_HOSTS: &[&str] = &[
    "gc-lowering",
    "shadow-stack-gc-lowering",
    "gc-analysis",
    "post-inline-ee-instrument",
    "objc-arc-contract",
    "callbrprepare",
    "safe-stack",
    "fixup-statepoint-caller-saved",
    "fentry-insert",
    "xray-instrumentation",
    "machine-sanmd",
    "stack-frame-layout",
    "replace-with-veclib",
    "partially-inline-libcalls",
    "mergeicmps",
    "expand-memcmp",
    "consthoist",
];

/// ptxas allocates registers, schedules and lays out blocks itself.
const REDONE_BY_PTXAS: &[&str] = &[
    "early-tailduplication",
    "opt-phis",
    "early-machinelicm",
    "machine-cse",
    "machine-sink",
    "peephole-opt",
    "livevars",
    "register-coalescer",
    "machine-scheduler",
    "stack-slot-coloring",
    "block-placement",
];

/// They take quadratic time on long blocks, and do not make the code better.
const NOT_WORTH_IT: &[&str] = &["slsr", "nary-reassociate", "canon-freeze", "loop-reduce"];

/// What decides the list of passes.
#[derive(Clone, Copy)]
pub struct Needs {}

impl Needs {
    pub fn of(_unit: &Unit) -> Self {
        Self {}
    }

    /// Equal for needs that give the same passes.
    pub fn key(self) -> u32 {
        0
    }

    /// Is asked about each pass in turn, and says whether it runs.
    pub fn filter(self) -> impl FnMut(&str) -> bool {
        |pass| {
            ![DONE, FOR_HOSTS, REDONE_BY_PTXAS, NOT_WORTH_IT]
                .iter()
                .any(|list| list.contains(&pass))
        }
    }
}
