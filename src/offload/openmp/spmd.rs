//! OpenMPOpt, which makes SPMD kernels of generic ones and finds places for globalised locals.
//!
//! It runs before the runtime is imported. It knows the entry points by name, and their bodies
//! would only slow it down.

use super::regions::{Mode, kernel_starts};
use crate::OptLevel;
use crate::diagnostic::Result;
use crate::llvm::{Call, Function, Slot, TypeKind, Value};
use crate::target::Target;
use crate::unit::Unit;

/// It sees no values through stack slots.
const PASSES: &str = "function(sroa,early-cse,simplifycfg),openmp-opt";

/// Queries that every thread of a team may make in place of one, which OpenMPOpt does not know.
const HARMLESS: &[&str] = &[
    "omp_get_team_num",
    "omp_get_num_teams",
    "omp_is_initial_device",
    "omp_get_initial_device",
    "omp_get_device_num",
    "omp_get_num_devices",
    "__kmpc_reduction_get_fixed_buffer",
];

pub fn convert_kernels(unit: &Unit) -> Result {
    let allocations = calls_to(unit, "__kmpc_alloc_shared");
    let has_generic = kernel_starts(unit).iter().any(|&(_, mode)| mode == Some(Mode::GENERIC));
    let sizes = allocations.iter().filter_map(|call| call.arguments().first()?.as_int());
    // It would move them all to shared memory, however large.
    let fits = sizes.fold(0, i64::saturating_add) <= Target::STATIC_SHARED_LIMIT as i64 * 2 / 3;
    if unit.options.opt_level != OptLevel::O0 && fits && (has_generic || !allocations.is_empty()) {
        unit.module.functions().filter(|function| function.is_declaration()).for_each(describe);
        unit.run_passes(PASSES)?;
    }
    wait_before_guards(unit);
    Ok(())
}

pub fn calls_to<'c>(unit: &Unit<'_, 'c>, name: &str) -> Vec<Call<'c>> {
    let declared = unit.module.function(name).filter(|function| function.is_declaration());
    declared.map(Function::call_sites).unwrap_or_default()
}

/// Tells OpenMPOpt what it would learn from a function's body.
fn describe(function: Function) {
    let mut is_harmless = HARMLESS.contains(&&*function.name());
    if function.name_bytes().starts_with(b"__nv_") {
        is_harmless = true;
        let parameters = (0..).zip(function.parameters());
        for (index, _) in parameters.filter(|(_, it)| it.ty().is(TypeKind::Pointer)) {
            // As `captures(none)`: a local that `sincos` writes can stay on the stack.
            function.attributes(Slot::Parameter(index)).add_number("captures", 0);
            is_harmless = false;
        }
    }
    if is_harmless {
        function.attributes(Slot::Function).add_string("llvm.assume", "ompx_spmd_amenable");
    }
}

/// OpenMPOpt leaves each store of the serial code to thread 0, with a barrier after it but none
/// before. A slower thread could then read the new value where the program reads the old one.
fn wait_before_guards(unit: &Unit) {
    let builder = unit.builder();
    let mut guards = rustc_hash::FxHashSet::default();
    for barrier in calls_to(unit, "__kmpc_barrier_simple_spmd") {
        // A guard starts by asking for the thread's number, which it passes to the barrier.
        let guard = barrier.arguments().get(1).copied().and_then(Value::as_call);
        if let Some(guard) = guard.filter(|&guard| guards.insert(guard)) {
            let blank = barrier.arguments().into_iter().map(|argument| argument.ty().zero());
            builder.before(guard.instruction()).call_through(
                barrier.function_type(),
                barrier.callee(),
                &blank.collect::<Vec<_>>(),
            );
        }
    }
}
