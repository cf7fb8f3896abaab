//! OpenMP device modules, as clang writes them.

mod regions;
mod spmd;
mod threads;

pub use threads::place_thread_state;

use super::give_to_host;
use crate::diagnostic::{Diagnostic, Result};
use crate::link::{self, Source};
use crate::llvm::{Function, Global, Linkage, Module, Slot};
use crate::unit::Unit;

/// libomptarget writes it when it loads the image.
const DEVICE_ENVIRONMENT: &str = "__omp_rtl_device_environment";

/// These take functions, which must become direct calls before the inliner starts.
const WITH_CALLBACKS: &[&str] =
    &["__kmpc_nvptx_parallel_reduce_nowait_v2", "__kmpc_nvptx_teams_reduce_nowait_v2"];

const OWN_RUNTIME: Source = Source {
    may_define: |name| {
        let prefixes = ["__kmpc_", "omp", "__llptx_omp_", "__llvm_omp_", "llvm_omp_", "__atomic_"];
        prefixes.iter().any(|prefix| name.starts_with(prefix)) && name != threads::STATE_QUERY
    },
    open: |job| Ok(job.compiler.builtins.openmp()),
};

const OTHER_RUNTIME: Source = Source {
    may_define: |_| true,
    open: |job| Ok(job.options.openmp_runtime.as_ref().expect("chosen when there is one")),
};

pub fn is_openmp(module: &Module) -> bool {
    module.integer_flag("openmp-device") != 0 || module.function(regions::KERNEL_START).is_some()
}

pub fn complete(unit: &Unit) -> Result {
    spmd::convert_kernels(unit)?;
    if ["llvm.global_ctors", "llvm.global_dtors"].iter().any(|&l| unit.module.variable(l).is_some())
    {
        // This makes the kernels and tables by which libomptarget runs them.
        unit.run_passes("nvptx-lower-ctor-dtor")?;
    }
    for kernel in unit.module.kernels() {
        // LLVM writes the limit on teams as one on the size of clusters, which OpenMP never uses.
        kernel.attributes(Slot::Function).remove_string("nvvm.maxclusterrank");
    }
    if unit.options.openmp_runtime.is_some() {
        link::import_with(unit, &[OTHER_RUNTIME])?;
    } else {
        use_own_runtime(unit)?;
    }
    unit.module.variable(DEVICE_ENVIRONMENT).into_iter().for_each(give_to_host);
    Ok(())
}

fn use_own_runtime(unit: &Unit) -> Result {
    let module = unit.module;
    if unit.target.arch.number() < 70 {
        let message =
            format!("OpenMP needs sm_70 or newer, and the target is {}", unit.target.arch);
        let reason = "the threads of a warp must be able to wait for each other";
        return Err(Diagnostic::unsupported(message).note(reason).into());
    }
    regions::lower(unit)?;
    let imported = link::import_with(unit, &[OWN_RUNTIME])?;
    for function in imported.into_iter().filter(|&function| is_entry_point(function)) {
        // A thread's state stays in registers only while no call hides a use of it.
        function.attributes(Slot::Function).add("alwaysinline");
    }
    for function in WITH_CALLBACKS.iter().filter_map(|name| module.function(name)) {
        let calls = function.call_sites().into_iter();
        for call in calls.filter(|call| call.function_type() == function.value_type()) {
            call.inline(true);
        }
    }
    if unit.options.relocatable {
        // The modules of a program share the runtime's state.
        let defined = module.variables().filter(|variable| !variable.is_declaration());
        for variable in defined.filter(|variable| variable.name().starts_with("__llptx_omp_")) {
            variable.set_linkage(Linkage::WeakAny);
        }
    }
    refuse_missing(unit);
    Ok(())
}

fn is_entry_point(function: Function) -> bool {
    (OWN_RUNTIME.may_define)(&function.name())
}

/// No later link can supply these, since they would not know this runtime's state.
fn refuse_missing(unit: &Unit) {
    for function in unit.module.functions().filter(|function| function.is_declaration()) {
        let name = function.name();
        if name.starts_with("__kmpc_") || name.starts_with("omp_") && !unit.options.relocatable {
            let error = Diagnostic::unsupported(format!("llptx's OpenMP runtime has no `{name}`"))
                .help("see docs/openmp.md, or name another runtime with `--openmp-runtime`");
            for call in function.call_sites() {
                unit.refuse(call.instruction(), error.clone());
            }
        }
    }
}

/// The variables that libomptarget looks up, whether or not a kernel uses them.
pub fn host_symbols<'c>(module: &Module<'c>) -> Vec<Global<'c>> {
    let entries = module.named_metadata(c"omp_offload.info").into_iter();
    let names = entries.filter_map(|entry| (*entry.get(1)?)?.as_metadata_string());
    names.filter_map(|name| module.symbol(name)).filter(|it| !it.is_declaration()).collect()
}
