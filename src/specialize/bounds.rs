//! Launch bounds from the options. They replace those of the same kind in the IR.

use super::Refusal;
use crate::LaunchBounds;
use crate::diagnostic::{Diagnostic, quoted};
use crate::emit::launch_bounds;
use crate::llvm::Slot;
use crate::unit::Unit;

/// `name` is a kernel's, or `*` for all.
pub fn set(unit: &Unit, name: &str, bounds: &LaunchBounds) -> Result<(), Refusal> {
    let kernels: Vec<_> =
        unit.module.kernels().filter(|it| name == "*" || it.name() == name).collect();
    if kernels.is_empty() && name != "*" {
        let known: Vec<_> =
            unit.module.kernels().take(8).map(|it| format!("`{}`", it.name())).collect();
        let message = format!("launch bounds are given for `{name}`, which is no kernel");
        return Err(Diagnostic::invalid(message)
            .note(format!("kernels: {}", known.join(", ")))
            .into());
    }
    let three = |sizes: Option<[u32; 3]>| sizes.map(|[x, y, z]| format!("{x},{y},{z}"));
    let one = |number: Option<u32>| number.map(|number| number.to_string());
    let attributes = [
        ("nvvm.maxntid", three(bounds.max_threads)),
        ("nvvm.reqntid", three(bounds.required_threads)),
        ("nvvm.minctasm", one(bounds.min_blocks_per_sm)),
        ("nvvm.maxnreg", one(bounds.max_registers)),
        ("nvvm.cluster_dim", three(bounds.cluster)),
        ("nvvm.maxclusterrank", one(bounds.max_cluster_rank)),
    ];
    for kernel in kernels {
        for (key, value) in &attributes {
            value
                .as_ref()
                .inspect(|value| kernel.attributes(Slot::Function).add_string(key, value));
        }
        let threads = |sizes: [u32; 3]| sizes.into_iter().map(u128::from).product::<u128>();
        let now = launch_bounds(kernel);
        if let Some((required, most)) =
            now.required_threads.map(threads).zip(now.max_threads.map(threads))
            && required > most
        {
            let name = quoted(&kernel.name());
            let message = format!("kernel {name} requires {required} threads, and may have {most}");
            return Err(Diagnostic::invalid(message).into());
        }
    }
    Ok(())
}
