//! Intrinsics that one of LLVM's passes can expand. The code generator would do so after the
//! rewrites that the expansion needs, or not at all.

use crate::diagnostic::Result;
use crate::unit::Unit;

/// The start of an intrinsic's name after `llvm.`, and the passes that remove it.
const EXPANSIONS: &[(&str, &str)] = &[
    ("vp.", "pre-isel-intrinsic-lowering"),
    ("matrix.", "function(lower-matrix-intrinsics<minimal>)"),
    ("allow.", "function(lower-allow-check)"),
    ("experimental.widenable.", "function(lower-widenable-condition)"),
    ("coro.", "coro-early,cgscc(coro-split),coro-cleanup"),
];

pub fn expand(unit: &Unit) -> Result {
    let names: Vec<_> = unit
        .module
        .functions()
        .filter_map(|function| function.intrinsic()?.strip_prefix("llvm."))
        .collect();
    for (prefix, passes) in EXPANSIONS {
        if names.iter().any(|name| name.starts_with(prefix)) {
            unit.run_passes(passes)?;
        }
    }
    Ok(())
}
