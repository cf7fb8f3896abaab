//! Kernels that cannot be launched.

use super::variables::largest_of;
use crate::Kind;
use crate::diagnostic::{Diagnostic, quoted};
use crate::emit::launch_bounds;
use crate::footprint::shared_variables;
use crate::llvm::{Function, Slot, TypeKind};
use crate::target::Target;
use crate::unit::Unit;

const MOST_THREADS: u64 = 1024;

pub fn check(unit: &Unit) {
    let mut shared = shared_variables(unit.module);
    for kernel in unit.module.kernels() {
        let report = |kind, problem: String, help: &str| {
            let error =
                Diagnostic::new(kind, format!("kernel {} {problem}", quoted(&kernel.name())));
            unit.report.at_symbol(kernel.global(), error.help(help));
        };
        let ty = kernel.value_type();
        if !ty.result().is(TypeKind::Void) {
            report(
                Kind::Unsupported,
                format!("returns `{}`, and kernels return nothing", ty.result()),
                "store the result through a pointer",
            );
        }
        let (bytes, limit) = (parameter_bytes(unit, kernel), unit.target.parameter_limit());
        if bytes > limit {
            let help = "pass a pointer to the data; from sm_70 and PTX 8.1 on, the limit is 32764";
            report(
                Kind::Limit,
                format!("has {bytes} bytes of parameters, and the limit is {limit}"),
                help,
            );
        }
        if let Some((bytes, variables)) =
            shared.remove(&kernel).filter(|(bytes, _)| *bytes > Target::STATIC_SHARED_LIMIT)
        {
            let problem = format!(
                "has {bytes} bytes of static shared memory, and the limit is {}: {}",
                Target::STATIC_SHARED_LIMIT,
                largest_of(unit, variables)
            );
            report(Kind::Limit, problem, "declare it `external`, and give its size at launch");
        }
        if let Some((problem, help)) = launch_problem(unit, kernel) {
            report(Kind::Unsupported, problem, help);
        }
    }
}

fn parameter_bytes<'c>(unit: &Unit<'_, 'c>, kernel: Function<'c>) -> u64 {
    let layout = unit.module.layout();
    let types = (0..).zip(kernel.parameters()).map(|(index, parameter)| {
        let attributes = kernel.attributes(Slot::Parameter(index));
        match attributes.by_value_type() {
            Some(ty) => (ty, attributes.number("align").unwrap_or(1)),
            None => (parameter.ty(), 1),
        }
    });
    types.filter(|(ty, _)| ty.is_sized() && !ty.is(TypeKind::ScalableVector)).fold(
        0,
        |end: u64, (ty, alignment)| {
            end.next_multiple_of(alignment.max(layout.alignment(ty).into()))
                .saturating_add(layout.size(ty))
        },
    )
}

/// LLVM drops or misprints these without a word.
fn launch_problem(unit: &Unit, kernel: Function) -> Option<(String, &'static str)> {
    let bounds = launch_bounds(kernel);
    let is_clustered = kernel.attributes(Slot::Function).string("nvvm.blocksareclusters").is_some();
    if (bounds.cluster.is_some() || bounds.max_cluster_rank.is_some() || is_clustered)
        && !unit.target.has(90, 78)
    {
        return Some((
            format!(
                "asks for clusters, which need sm_90 or newer, and the target is {}",
                unit.target.arch
            ),
            "compile with `--arch sm_90`",
        ));
    }
    if is_clustered && !unit.target.has(90, 90) {
        return Some((
            "has `nvvm.blocksareclusters`, which needs PTX 9.0".into(),
            "compile with `--ptx-version 9.0`",
        ));
    }
    if is_clustered && (bounds.cluster.is_none() || bounds.required_threads.is_none()) {
        return Some((
            "has `nvvm.blocksareclusters` without sizes".into(),
            "add `nvvm.reqntid` and `nvvm.cluster_dim`",
        ));
    }
    [("maxntid", bounds.max_threads), ("reqntid", bounds.required_threads)].into_iter().find_map(
        |(name, sizes)| {
            let threads =
                sizes?.iter().fold(1u64, |product, &size| product.saturating_mul(size.into()));
            let is_impossible = threads == 0 || name == "reqntid" && threads > MOST_THREADS;
            is_impossible.then(|| {
                (
                    format!("has an `nvvm.{name}` of {threads} threads"),
                    "a block has 1 to 1024 threads",
                )
            })
        },
    )
}
