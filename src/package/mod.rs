//! Fatbins and host objects.

mod fatbin;
mod header;
mod host;
mod openmp;
mod wrap;

pub use header::BANNER as HEADER_BANNER;
use serde::{Deserialize, Serialize};
pub use wrap::{Entry, EntryKind, is_cubin};

use crate::diagnostic::Result;
use crate::{Emit, Options, Output, llvm};

/// The runtime that a host object registers its image with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[repr(i32)]
pub enum Runtime {
    /// libcudart
    Cuda,
    /// libomptarget
    #[value(name = "openmp")]
    OpenMp,
    /// libamdhip64; only for `llptx wrap`
    Hip,
}

/// Makes one output of those for each architecture, which are in order. `name` is an input's.
pub fn finish(mut outputs: Vec<Output>, name: &str, options: &Options) -> Result<Output> {
    if !matches!(options.emit, Emit::Fatbin | Emit::Object | Emit::HostIr) {
        let mut output = outputs.remove(0);
        if options.emit == Emit::Json {
            output.binary = (output.to_json() + "\n").into();
        }
        return Ok(output);
    }
    // This one's PTX serves the GPUs that have no cubin, and its kernels describe the whole.
    let archs = options.archs();
    let main = archs.iter().rposition(|arch| arch.is_portable()).unwrap_or(archs.len() - 1);
    let is_openmp =
        outputs[main].kernels.iter().any(|it| it.symbol.ir_name.starts_with("__omp_offloading_"));
    let runtime =
        options.runtime.unwrap_or(if is_openmp { Runtime::OpenMp } else { Runtime::Cuda });
    let mut images = if options.emit != Emit::Fatbin && runtime == Runtime::OpenMp {
        // libomptarget takes the first image that the GPU can run.
        let contain =
            |it: &Output| llvm::offload_binary(&it.binary, "nvptx64-nvidia-cuda", &it.arch);
        outputs.iter().rev().map(contain).collect()
    } else {
        vec![fatbin::write(&archs, &outputs, main)]
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let entries = outputs.iter().flat_map(entries_of);
    let entries: Vec<_> = entries.filter(|entry| seen.insert(entry.name.clone())).collect();

    let resources = outputs.iter().flat_map(|output| output.resources.clone()).collect();
    let mut output = Output { resources, ..outputs.remove(main) };
    for warning in outputs.into_iter().flat_map(|other| other.warnings) {
        if !output.warnings.contains(&warning) {
            output.warnings.push(warning);
        }
    }
    (output.binary, output.header) = match options.emit {
        Emit::Fatbin => (images.remove(0), None),
        _ => host::build(runtime, &images, &entries, name, options)?,
    };
    Ok(output)
}

fn entries_of(output: &Output) -> impl Iterator<Item = Entry> {
    let entry = |symbol: &crate::Symbol, kind| Entry {
        name: symbol.ptx_name.clone(),
        host_name: symbol.ir_name.clone(),
        kind,
    };
    let kernels = output.kernels.iter().map(move |kernel| entry(&kernel.symbol, EntryKind::Kernel));
    // The runtimes take an entry without a size for a kernel.
    let variables = output.variables.iter().filter(|it| it.space != "shared" && it.size > 0);
    kernels.chain(variables.map(move |variable| {
        let kind = match &*variable.space {
            _ if variable.managed => EntryKind::Managed,
            "const" => EntryKind::Constant,
            _ => EntryKind::Variable,
        };
        entry(&variable.symbol, kind(variable.size))
    }))
}
