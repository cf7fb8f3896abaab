//! Aligns shared arrays so that neighbouring accesses can merge into wide ones.

use crate::footprint::shared_variables;
use crate::target::{Target, space};
use crate::unit::Unit;

const WIDEST_ACCESS: u64 = 16;

pub fn raise_for_shared_arrays(unit: &Unit) {
    let layout = unit.module.layout();
    let by_kernel = shared_variables(unit.module);
    // The padding must not take a kernel over its limit.
    let crowded = by_kernel.values().filter(|(bytes, variables)| {
        bytes + WIDEST_ACCESS * variables.len() as u64 > Target::STATIC_SHARED_LIMIT
    });
    let fixed: rustc_hash::FxHashSet<_> = crowded.flat_map(|(_, variables)| variables).collect();
    for variable in unit
        .module
        .variables()
        .filter(|variable| variable.space() == space::SHARED && !variable.is_declaration())
    {
        if layout.size(variable.value_type()) >= WIDEST_ACCESS && !fixed.contains(&variable) {
            variable.set_alignment(layout.variable_alignment(variable).max(WIDEST_ACCESS as u32));
        }
    }
}
