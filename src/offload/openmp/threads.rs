//! Gives each thread's runtime state its place, once calls are inlined.
//!
//! The state lies in the kernel's frame, and mostly folds away. A function that is still called
//! finds it through a table in shared memory, which only the kernels that reach one fill in.

use rustc_hash::FxHashSet;

use super::is_openmp;
use super::spmd::calls_to;
use crate::diagnostic::Result;
use crate::graph;
use crate::llvm::{Builder, Call, Function, Linkage, Opcode, Value};
use crate::offload::add_shared;
use crate::target::{DRIVER_FUNCTIONS, space};
use crate::unit::Unit;

/// The runtime calls this for the address of the thread's state.
pub const STATE_QUERY: &str = "__llptx_omp_thread";
/// Checked in runtime/openmp/state.h.
const STATE_BYTES: u64 = 128;
const MOST_THREADS: u64 = 1024;

pub fn state_slot<'c>(b: &Builder<'_, 'c>) -> Value<'c> {
    b.slot(b.types.int(8).array(STATE_BYTES), 8)
}

pub fn place_thread_state(unit: &Unit) -> Result {
    if !is_openmp(unit.module) || unit.options.openmp_runtime.is_some() {
        return Ok(());
    }
    unit.run_passes("globaldce")?;
    let b = unit.builder();
    let (int, local) = (b.types.int(32), b.types.pointer(space::LOCAL));
    let (in_kernels, elsewhere): (Vec<_>, Vec<_>) =
        calls_to(unit, STATE_QUERY).into_iter().partition(|query| query.function().is_kernel());
    let readers = may_read_table(unit, &elsewhere);
    let table = (!readers.is_empty()).then(|| {
        let table = add_shared(unit.module, "__llptx_omp_threads", int.array(MOST_THREADS));
        if unit.options.relocatable {
            table.set_linkage(Linkage::WeakAny);
        }
        table.value()
    });
    let entry = || b.offset(table.expect("there are readers"), b.mul(thread_index(&b), b.i32(4)));

    for query in elsewhere {
        let address = b.before(query.instruction()).load(int, entry(), 4).value();
        query.replace(b.reinterpret(b.cast(Opcode::IntToPtr, address, local), query.ty()));
    }
    let in_kernels: Vec<_> = in_kernels.into_iter().map(|it| (it.function(), it)).collect();
    for kernel in unit.module.kernels() {
        let queries: Vec<_> = in_kernels.iter().filter(|(owner, _)| *owner == kernel).collect();
        if queries.is_empty() && !readers.contains(&kernel) {
            continue;
        }
        let first = kernel.instructions().find(|at| at.opcode() != Opcode::Alloca);
        let state = state_slot(b.before(first.expect("a terminator")));
        b.zero_fill(state, 8, b.i64(STATE_BYTES as i64));
        if readers.contains(&kernel) {
            b.store(b.cast(Opcode::PtrToInt, b.reinterpret(state, local), int), entry(), 4);
        }
        queries.into_iter().for_each(|(_, query)| query.replace(state));
        if unit.optimizes(kernel) {
            unit.run_function_passes(kernel, "sroa,sccp,early-cse,simplifycfg")?;
        }
    }
    Ok(())
}

/// The functions that make one of `queries`, or whose calls may lead to such a function.
fn may_read_table<'c>(unit: &Unit<'_, 'c>, queries: &[Call<'c>]) -> FxHashSet<Function<'c>> {
    let relocatable = unit.options.relocatable;
    if queries.is_empty() && !relocatable {
        return FxHashSet::default();
    }
    let is_opaque = |call: Call| match call.called_function() {
        Some(callee) => {
            let name = callee.name();
            let is_known = name.starts_with("llvm.")
                || name.starts_with("__llptx_")
                || DRIVER_FUNCTIONS.contains(&&*name);
            relocatable && callee.is_declaration() && !is_known
        }
        None => call.callee().as_inline_asm().is_none(),
    };
    let opaque = unit.module.definitions().filter(|function| function.calls().any(is_opaque));
    let seeds = queries.iter().map(|query| query.function()).chain(opaque);
    let callers =
        |function: Function<'c>| function.call_sites().into_iter().map(|it| it.function());
    graph::reachable(seeds, callers).into_iter().collect()
}

fn thread_index<'c>(b: &Builder<'_, 'c>) -> Value<'c> {
    let read = |name: &str| b.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}"), &[], &[]);
    let row = b.add(b.mul(read("tid.z"), read("ntid.y")), read("tid.y"));
    b.add(b.mul(row, read("ntid.x")), read("tid.x"))
}
