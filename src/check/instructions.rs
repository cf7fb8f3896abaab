//! Instructions that have no PTX form.

use crate::Kind;
use crate::diagnostic::{Diagnostic, quoted};
use crate::legalize::{integers, quad};
use crate::llvm::{Instruction, Opcode, Type, TypeKind};
use crate::target::{Target, space};
use crate::unit::{REFUSAL, Unit};

pub fn check(unit: &Unit) {
    for mark in unit
        .module
        .function(REFUSAL)
        .map(|marks| marks.call_sites())
        .unwrap_or_default()
        .into_iter()
        .rev()
    {
        let index = mark.operand(0).as_int().and_then(|index| usize::try_from(index).ok());
        let error = index.and_then(|index| unit.refusals.borrow().get(index).cloned());
        unit.report.at_instruction(
            mark.instruction(),
            error.unwrap_or_else(|| Diagnostic::invalid(format!("`{REFUSAL}` is reserved"))),
        );
    }
    let mut sound_types = rustc_hash::FxHashSet::default();
    for function in unit.module.definitions() {
        for error in function.parameters().filter_map(|parameter| type_problem(parameter.ty())) {
            unit.report.at_symbol(function.global(), error);
        }
        let mut stack = 0;
        for instruction in function.instructions() {
            let ty = instruction.ty();
            let mut error = problem(unit, instruction, &mut stack);
            let is_dead_cast = || instruction.opcode() == Opcode::BitCast && !instruction.is_used();
            if error.is_none() && !sound_types.contains(&ty) && !is_dead_cast() {
                error = type_problem(ty);
                sound_types.extend(error.is_none().then_some(ty));
            }
            error.into_iter().for_each(|error| unit.report.at_instruction(instruction, error));
        }
    }
}

fn type_problem(ty: Type) -> Option<Diagnostic> {
    let is_foreign = |ty: Type| {
        matches!(ty.kind(), TypeKind::ScalableVector | TypeKind::X86Amx | TypeKind::TargetExt)
    };
    if ty.contains(&is_foreign) {
        return Some(Diagnostic::unsupported(format!(
            "the type `{ty}` belongs to another target: PTX has no scalable vectors or opaque types"
        )));
    }
    if ty.contains(&|ty| matches!(ty.kind(), TypeKind::X86Fp80 | TypeKind::PpcFp128)) {
        return Some(quad::host_format(ty));
    }
    if let Some(error) = integers::too_wide(ty) {
        return Some(error);
    }
    ty.contains(&|ty| ty.address_space().is_some_and(|space| !space::exists(space))).then(|| {
        Diagnostic::unsupported(format!(
            "`{ty}` is in an address space that NVIDIA GPUs do not have"
        ))
        .help("use 0 for generic, 1 for global, 3 for shared, 4 for constant or 5 for local memory")
    })
}

fn problem(unit: &Unit, instruction: Instruction, stack: &mut u64) -> Option<Diagnostic> {
    match instruction.opcode() {
        Opcode::Call => super::assembly::problem(unit, instruction.as_call()?)
            .or_else(|| type_problem(instruction.as_call()?.callee().ty())),
        Opcode::Load => type_problem(instruction.pointer().ty()),
        Opcode::CallBr => {
            Some(Diagnostic::unsupported("`callbr` (`asm goto`) cannot jump out of inline PTX"))
        }
        Opcode::Store => type_problem(instruction.access_type())
            .or_else(|| type_problem(instruction.pointer().ty())),
        Opcode::Alloca => type_problem(instruction.allocated_type())
            .or_else(|| stack_problem(unit, instruction, stack)),
        _ => None,
    }
}

fn stack_problem(unit: &Unit, slot: Instruction, stack: &mut u64) -> Option<Diagnostic> {
    let Some(count) = slot.operand(0).as_int() else {
        let error = Diagnostic::unsupported(
            "an `alloca` of run-time size needs sm_52 and PTX 7.3 or newer",
        );
        return (!unit.target.has(52, 73)).then(|| error.help("compile with `--ptx-version 7.3`"));
    };
    let was_within = *stack <= Target::LOCAL_LIMIT;
    *stack = stack.saturating_add(
        unit.module.layout().size(slot.allocated_type()).saturating_mul(count.unsigned_abs()),
    );
    (was_within && *stack > Target::LOCAL_LIMIT).then(|| {
        let function = quoted(&slot.function().name());
        let message = format!(
            "{function} has {stack} bytes on its stack, and a thread's local memory ends at {}",
            Target::LOCAL_LIMIT
        );
        Diagnostic::new(Kind::Limit, message).help("keep large arrays in global memory")
    })
}
