//! Intrinsics that the code generator cannot select.
//!
//! NVPTX has no table of what each intrinsic needs. After a failure, the compile's second run tries
//! each intrinsic alone, on this target and then on newer ones.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::llvm::{Call, Context, MachineSpec, Module, TypeKind};
use crate::target::Target;
use crate::unit::Unit;
use crate::{Arch, PtxVersion};

/// The architectures that brought new instructions.
const MILESTONES: &[&str] = &[
    "sm_30", "sm_32", "sm_53", "sm_60", "sm_61", "sm_70", "sm_72", "sm_75", "sm_80", "sm_86",
    "sm_89", "sm_90", "sm_90a", "sm_100", "sm_100a", "sm_103a", "sm_110a", "sm_120a",
];

#[derive(Clone, Copy)]
enum Need {
    Ptx(PtxVersion),
    Arch(Arch),
    Unmet,
}

/// By intrinsic and target: each trial module that failed, and what it needs.
type Failures = FxHashMap<(&'static str, Target), FxHashMap<String, Need>>;

/// What trials have shown. Each failure inside LLVM leaks memory, so none is repeated.
#[derive(Default)]
pub struct Requirements(Mutex<Failures>);

impl Requirements {
    fn failures(&self) -> std::sync::MutexGuard<'_, Failures> {
        self.0.lock().expect("no panic under the lock")
    }
}

pub fn check(unit: &Unit) {
    let known = &unit.compiler.requirements;
    let is_second_run = unit.report.tracks_places();
    if !is_second_run && known.failures().is_empty() {
        return;
    }
    // What other checks have refused may not be safe to try.
    let prefix = if unit.report.has_errors() { "llvm.nvvm." } else { "" };
    let mut tried = FxHashMap::default();
    for (intrinsic, name) in
        unit.module.functions().filter_map(|function| Some((function, function.intrinsic()?)))
    {
        let key = (name, unit.target);
        if !name.starts_with(prefix) || !is_second_run && !known.failures().contains_key(&key) {
            continue;
        }
        for call in intrinsic.call_sites().into_iter().rev() {
            let Some(text) = trial_module(call) else { continue };
            let remembered =
                known.failures().get(&key).and_then(|trials| trials.get(&text).copied());
            let need = *tried.entry(text.clone()).or_insert_with(|| {
                remembered.or_else(|| is_second_run.then(|| find_need(unit, name, &text)).flatten())
            });
            if let Some(need) = need {
                known.failures().entry(key).or_default().insert(text, need);
                unit.report.at_instruction(
                    call.instruction(),
                    describe(&intrinsic.name(), need, unit.target),
                );
            }
        }
    }
}

fn describe(name: &str, need: Need, Target { arch, ptx }: Target) -> Diagnostic {
    match need {
        Need::Ptx(version) => Diagnostic::unsupported(format!(
            "`{name}` needs PTX {version} or newer, and the target is PTX {ptx}"
        ))
        .help(format!("compile with `--ptx-version {version}`")),
        Need::Arch(needed) => {
            let newer = if needed.is_portable() { " or newer" } else { "" };
            Diagnostic::unsupported(format!(
                "`{name}` needs {needed}{newer}, and the target is {arch}"
            ))
            .help(format!("compile with `--arch {needed}`"))
        }
        Need::Unmet => {
            Diagnostic::unsupported(format!("`{name}` has no PTX form with these operands"))
        }
    }
}

/// A module that holds only this call. Operands that the intrinsic does not need constant become
/// parameters.
fn trial_module(call: Call) -> Option<String> {
    let callee = call.called_function()?;
    let name = callee.name();
    if name.starts_with("llvm.lifetime.")
        || name.starts_with("llvm.va_")
        || name.starts_with("llvm.nvvm.texsurf.")
    {
        return None;
    }
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (index, argument) in (0..).zip(call.arguments()) {
        if argument.ty().contains(&|ty| matches!(ty.kind(), TypeKind::Other | TypeKind::Struct)) {
            return None;
        }
        parameters.push(format!("{} %p{index}", argument.ty()));
        let is_fixed = callee.attributes(crate::llvm::Slot::Parameter(index)).has("immarg");
        arguments.push(if is_fixed {
            argument.to_string()
        } else {
            parameters[index as usize].clone()
        });
    }
    let (result, parameters, arguments) = (call.ty(), parameters.join(", "), arguments.join(", "));
    let (assign, value) = if result.is(TypeKind::Void) { ("", "") } else { ("%r = ", "%r") };
    Some(format!(
        "define {result} @trial({parameters}) {{ {assign}call {result} @\"{name}\"({arguments}) ret {result} {value} }}\0"
    ))
}

fn find_need(unit: &Unit, name: &str, trial: &str) -> Option<Need> {
    let Target { arch, ptx } = unit.target;
    let works = |arch, ptx| compiles(unit, trial, Target { arch, ptx });
    if works(arch, ptx) {
        return None;
    }
    let newer_versions =
        PtxVersion::all().rev().filter(|&version| version > ptx && version <= arch.newest_ptx());
    if let Some(version) = newer_versions.take_while(|&version| works(arch, version)).last() {
        return Some(Need::Ptx(version));
    }
    let milestones = MILESTONES.iter().map(|name| name.parse::<Arch>().expect("listed"));
    let mut others = milestones.filter(|&other| {
        other > arch || other != arch && !other.is_portable() && name.starts_with("llvm.nvvm.")
    });
    Some(others.find(|&other| works(other, other.newest_ptx())).map_or(Need::Unmet, Need::Arch))
}

/// A trial that cannot be set up counts as passed, since it shows nothing.
fn compiles(unit: &Unit, trial: &str, target: Target) -> bool {
    let spec = MachineSpec {
        cpu: target.arch.name(),
        features: format!("+ptx{}", target.ptx.tenths()),
        ..unit.engine.spec.clone()
    };
    let context = Context::new();
    let Ok(module) = Module::parse(&context, trial.as_bytes(), &spec.layout, None) else {
        return true;
    };
    module.set_target(&spec.triple, &spec.layout);
    let Ok(engine) = unit.compiler.engines.lend(spec) else { return true };
    engine.machine.code_generator(|_| true).generate(&module).is_ok()
}
