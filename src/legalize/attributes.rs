//! Attributes: those that options add, and those that only mean something on a host.

use crate::diagnostic::Result;
use crate::llvm::{Function, Slot};
use crate::unit::Unit;

/// They guard or describe a native stack, and change no result.
const HOST_ONLY: &[&str] =
    &["ssp", "sspstrong", "sspreq", "safestack", "shadowcallstack", "alignstack", "jumptable"];
const HOST_ONLY_STRINGS: &[&str] =
    &["split-stack", "patchable-function-entry", "patchable-function-prefix", "warn-stack-size"];

pub fn apply_options(unit: &Unit) -> Result {
    unit.module.functions().for_each(|function| apply_options_to(unit, function));
    Ok(())
}

pub fn apply_options_to(unit: &Unit, function: Function) {
    // PTX has one convention for device functions, and the optimiser deletes calls that differ.
    if function.convention() != 0 && !function.is_kernel() {
        function.set_convention(0);
    }
    if unit.options.ftz && !function.is_declaration() {
        function
            .attributes(Slot::Function)
            .add_string("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
}

pub fn drop_host_only(unit: &Unit) -> Result {
    for function in unit.module.definitions() {
        let attributes = function.attributes(Slot::Function);
        HOST_ONLY.iter().for_each(|name| attributes.remove(name));
        HOST_ONLY_STRINGS.iter().for_each(|key| attributes.remove_string(key));
        function.clear_collector();
        // ptxas refuses both together, and the required size is the tighter bound.
        for (tighter, looser) in
            [("nvvm.reqntid", "nvvm.maxntid"), ("nvvm.cluster_dim", "nvvm.maxclusterrank")]
        {
            if attributes.string(tighter).is_some() {
                attributes.remove_string(looser);
            }
        }
    }
    // These lists have kept their symbols through the optimiser, and are no data.
    for list in unit
        .module
        .variables()
        .filter(|list| list.name_bytes().starts_with(b"llvm.") && list.is_unused())
    {
        list.erase();
    }
    Ok(())
}
