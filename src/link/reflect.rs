//! Answers `__nvvm_reflect("KEY")`, by which library code asks for the compile's settings.

use crate::diagnostic::Result;
use crate::llvm::{Call, Function};
use crate::unit::Unit;

pub const FUNCTIONS: &[&str] = &["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// Even at `-O0` the branch not taken must go, since it may not suit the target.
const DROP_DEAD_BRANCHES: &str = "sroa,sccp,simplifycfg";

/// The keys that are not 0.
pub fn answers(unit: &Unit) -> Vec<(String, i64)> {
    let options = unit.options;
    let ftz = options.ftz || unit.module.integer_flag("nvvm-reflect-ftz") != 0;
    let answers = [
        ("__CUDA_ARCH", i64::from(unit.target.arch.number()) * 10),
        ("__CUDA_FTZ", ftz.into()),
        ("__CUDA_PREC_DIV", (!options.approx_div).into()),
        ("__CUDA_PREC_SQRT", (!options.approx_sqrt).into()),
    ];
    answers.map(|(key, value)| (key.to_owned(), *options.reflect.get(key).unwrap_or(&value))).into()
}

pub fn fold(unit: &Unit) -> Result {
    if FUNCTIONS.iter().any(|name| unit.module.function(name).is_some()) {
        let given = unit.options.reflect.clone().into_iter();
        fold_with(unit, &given.chain(answers(unit)).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// A call whose key is not yet a constant stays.
pub fn fold_with(unit: &Unit, answers: &[(String, i64)]) -> Result {
    let mut changed = rustc_hash::FxHashSet::<Function>::default();
    for reflect in FUNCTIONS.iter().filter_map(|name| unit.module.function(name)) {
        for call in reflect.call_sites() {
            if let Some(key) = key(call) {
                let answer = answers.iter().find(|(known, _)| known.as_bytes() == key);
                changed.insert(call.function());
                call.replace(call.ty().int(answer.map_or(0, |&(_, value)| value)));
            }
        }
    }
    let mut changed = unit.module.definitions().filter(|function| changed.contains(function));
    changed.try_for_each(|function| unit.run_function_passes(function, DROP_DEAD_BRANCHES))
}

fn key(call: Call<'_>) -> Option<&[u8]> {
    let [pointer] = call.arguments()[..] else { return None };
    call.ty().int_bits().and(pointer.ty().address_space())?;
    pointer.pointee_string()
}
