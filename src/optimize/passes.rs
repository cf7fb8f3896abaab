//! The pass pipelines, in the syntax of `opt -passes`.

use super::shape::Shape;
use crate::OptLevel::{self, O1, O2, O3};

pub struct Stage {
    /// The lowest level that runs it.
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

/// After inlining.
pub const WHOLE_MODULE: &str = "globaldce,globalopt,cgscc(function-attrs)";

/// Before a function is inlined or simplified: cheap, and it shrinks front ends' output severalfold.
pub const TIDY: &[Stage] = stages! {
    O1 if has_branches: "lower-expect,simplifycfg",
    O1 if has_stack_slots: "sroa",
    O1 if any: "early-cse",
    O1 if has_branches: "simplifycfg",
};

pub const MAIN: &[Stage] = stages! {
    O1 if any: "nvvm-intr-range,instcombine<no-verify-fixpoint>",
    O2 if has_branches: "jump-threading,correlated-propagation,simplifycfg",
    O2 if any: "reassociate",
    O1 if may_loop: "loop-mssa(loop-rotate,licm,simple-loop-unswitch),loop(indvars,loop-deletion,loop-unroll-full)",
    O1 if has_stack_slots: "sroa",
    O1 if any: "infer-address-spaces",
    O2 if any: "gvn,memcpyopt,dse,adce",
    O1 if has_branches: "simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts>",
    O3 if may_loop: "loop-unroll<O3>",
    O1 if has_stack_slots: "sroa",
    O1 if any: "infer-alignment,instcombine<no-verify-fixpoint>,div-rem-pairs",
    O1 if has_branches: "simplifycfg",
};

/// For a library function, once, before any compile imports it.
pub const LIBRARY: &[Stage] = stages! {
    O1 if any: "instcombine<no-verify-fixpoint>,simplifycfg",
};

pub const AFTER_REWRITES: &[Stage] = stages! {
    O1 if has_stack_slots: "sroa",
    O1 if any: "early-cse,instcombine<no-verify-fixpoint>",
    O1 if has_branches: "simplifycfg",
};
