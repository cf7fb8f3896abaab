//! Which passes of LLVM's code generator run. Every pass that is not listed here does.

use crate::llvm::{Call, Function, Instruction, Module, Opcode};

/// llptx has done their work by now.
const DONE: &[&str] = &[
    "nvvm-reflect",
    "nvptx-assign-valid-global-names",
    "generic-to-nvvm",
    "nvptx-lower-ctor-dtor",
    "nvptx-atomic-lower",
    "lowerinvoke",
    "atomic-expand",
    "nvptx-lower-args",
    "sroa",
    "nvptx-lower-alloca",
    "infer-address-spaces",
    "separate-const-offset-from-gep",
    "early-cse",
    "load-store-vectorizer",
    "nvptx-tag-invariant-loads",
    "loop-simplify",
    // It also moves the load of a large value past stores to the same memory.
    "nvptx-lower-aggr-copies",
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
    "stack-protector",
];

/// ptxas allocates registers, schedules, predicates and lays out blocks itself.
const REDONE_BY_PTXAS: &[&str] = &[
    "early-tailduplication",
    "opt-phis",
    "early-machinelicm",
    "machine-cse",
    "machine-sink",
    "peephole-opt",
    "machine-scheduler",
    "stack-slot-coloring",
    "block-placement",
    "Speculatively execute instructions",
];

/// They take quadratic time on long blocks, and do not make the code better.
const NOT_WORTH_IT: &[&str] = &["slsr", "nary-reassociate", "canon-freeze", "loop-reduce"];

/// See `ALIAS_ANALYSES` in `engine.rs`.
const UNSAFE: &[&str] = &["tbaa"];

/// They follow variables, which only full debug information has.
const FOR_DEBUGGERS: &[&str] = &["removeredundantdebugvalues", "livedebugvalues"];

type Test = fn(Instruction) -> bool;

/// Passes that only act on something that most modules lack, each with the test for it.
const ON_DEMAND: &[(&[&str], Test)] = &[
    // Joins the copies that phis and tied operands become.
    (&["livevars", "register-coalescer"], |at| at.opcode() == Opcode::Phi),
    // Gives a 64-bit division a quick path for small operands. ptxas does the rest of its work.
    (&["codegenprepare"], |at| {
        is_division(at) && at.ty().scalar().bits() == Some(64) && !at.operand(1).is_constant()
    }),
    (&["expand-ir-insts"], |at| is_division(at) && at.ty().scalar().bits() > Some(64)),
    (&["stack-coloring", "localstackalloc", "nvptx-peephole"], |at| at.opcode() == Opcode::Alloca),
    (&["scalarize-masked-mem-intrin", "expand-reductions"], |at| {
        let is_vector = |name: &str| name.contains("masked") || name.contains("vector");
        at.opcode() == Opcode::Call && at.as_call().and_then(Call::intrinsic).is_some_and(is_vector)
    }),
];

fn is_division(instruction: Instruction) -> bool {
    matches!(instruction.opcode(), Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem)
}

/// One bit for each entry of [`ON_DEMAND`] that a module needs, then one for [`FOR_DEBUGGERS`].
#[derive(Clone, Copy, PartialEq)]
pub struct Needs(pub u32);

impl Needs {
    pub fn of(module: &Module) -> Self {
        let mut needs = u32::from(module.has_full_debug_info()) << ON_DEMAND.len();
        for instruction in module.definitions().flat_map(Function::instructions) {
            for (bit, (_, test)) in ON_DEMAND.iter().enumerate() {
                needs |= u32::from(needs >> bit & 1 == 0 && test(instruction)) << bit;
            }
        }
        Self(needs)
    }

    pub fn runs(self, pass: &str) -> bool {
        let lists = ON_DEMAND.iter().map(|&(passes, _)| passes).chain([FOR_DEBUGGERS]);
        let is_idle =
            (0..).zip(lists).any(|(bit, passes)| self.0 >> bit & 1 == 0 && passes.contains(&pass));
        !is_idle
            && ![DONE, FOR_HOSTS, REDONE_BY_PTXAS, NOT_WORTH_IT, UNSAFE]
                .iter()
                .any(|list| list.contains(&pass))
    }
}
