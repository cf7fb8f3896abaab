//! The pass pipelines, in the syntax of `opt -passes`. A stage runs from its level on, and only on
//! a function that has what it acts on.

use super::shape::Shape;
use crate::OptLevel::{self, O1, O2, O3};

pub struct Stage {
    pub level: OptLevel,
    pub applies: fn(&Shape) -> bool,
    pub passes: &'static str,
}

macro_rules! stages {
    ($($level:ident if $applies:ident: $passes:expr,)*) => {
        &[$(Stage { level: $level, applies: |shape| shape.$applies(), passes: $passes }),*]
    };
}

pub const DROP_UNUSED: &str = "globaldce";

/// After inlining: folds variables that are never written, and drops what is then unused.
pub const WHOLE_MODULE: &str = "globalopt";

/// An unused parameter would keep its argument's stack slot alive.
pub const INFER_ATTRIBUTES: &str = "deadargelim,cgscc(function-attrs)";

/// Before a function is inlined: cheap, and it shrinks a front end's output severalfold.
pub const TIDY: &[Stage] = stages! {
    O1 if has_branches: "lower-expect",
    // Most slots are plain scalars, which `mem2reg` removes at a third of the cost of `sroa`.
    O1 if has_stack_slots: "mem2reg",
    O1 if has_stack_slots: "sroa",
    O2 if is_small_looping_helper: "loop(loop-unroll-full),sroa",
    O1 if is_not_tiny: "early-cse",
    O1 if has_branches: "simplifycfg",
};

/// In place of [`TIDY`], for a kernel that is in SSA form already.
pub const LIGHT_TIDY: &[Stage] = stages! {
    O1 if has_branches: "lower-expect,simplifycfg",
};

/// Brings loops into form, and unrolls the short ones and those with a pragma.
pub const LOOPS: &[Stage] = stages! {
    // Thread and block indices get their ranges.
    O1 if any: "nvvm-intr-range",
    O2 if calls_itself: "tailcallelim",
    O2 if may_loop: "instcombine<no-verify-fixpoint>,simplifycfg",
    // Groups the terms of sums, so that constants fold and invariant parts can leave loops.
    O2 if any: "reassociate",
    O2 if may_loop: "loop-mssa(loop-rotate,licm,simple-loop-unswitch),loop(indvars,loop-deletion)",
    O2 if may_loop: "loop-unroll<O3;no-partial;no-runtime;no-peeling>",
    O1 if has_stack_slots: "memcpyopt,sroa",
};

/// For the loops that `arrays.rs` chose.
pub const UNROLL_MARKED: &[Stage] = stages! {
    O2 if any: "loop(loop-unroll-full),sroa",
};

pub const SCALARS: &[Stage] = stages! {
    // Alignment is known only once a pointer leads to its variable without a cast.
    O2 if any: "infer-address-spaces,early-cse",
    // These find little that `early-cse` does not, except in stack memory.
    O2 if has_stack_slots: "gvn,dse",
    O2 if has_branches: "jump-threading,simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts>",
    // Where the number of rounds is unknown, ptxas unrolls better: it knows the registers left.
    O3 if may_loop: "loop-unroll<O3;no-runtime>",
    O2 if has_stack_slots: "sroa",
    O2 if any: "instcombine<no-verify-fixpoint>,infer-alignment,div-rem-pairs",
    // Unrolling leaves new invariants.
    O2 if may_loop: "loop-mssa(licm)",
    O2 if has_branches: "simplifycfg",
};

/// Once kernel parameters are lowered: the part of LLVM's code generator that works on IR.
pub const SELECTION: &[Stage] = stages! {
    O1 if has_stack_slots: "sroa",
    O1 if any: "infer-address-spaces",
    // Addresses become a shared base and a constant, as PTX spells them.
    O2 if any: "separate-const-offset-from-gep,early-cse",
    O2 if any: "load-store-vectorizer",
    O1 if any: "nvptx-tag-invariant-loads",
};

/// For a library function, once, before any compile imports it.
pub const LIBRARY: &[Stage] = stages! {
    O1 if any: "instcombine<no-verify-fixpoint>,simplifycfg",
};

pub const LIBRARY_ATTRIBUTES: &str = "cgscc(function-attrs)";

/// After library code, which is optimised already, is inlined into optimised code.
pub const AFTER_REWRITES: &[Stage] = stages! {
    O1 if has_stack_slots: "sroa",
    O2 if any: "instsimplify",
    O1 if has_branches: "simplifycfg",
};
