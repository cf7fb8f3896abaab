//! Atomics, with their ordering and scope. LLVM prints a bare `atom`, which is relaxed and covers
//! one GPU, so llptx writes the instructions itself.

mod atom;
mod operation;

use atom::Atom;

use super::spaces::known_space;
use super::{Outcome, Rewriter};
use crate::Atomics;
use crate::diagnostic::Diagnostic;
use crate::llvm::{Function, Instruction, Opcode, Ordering, Predicate, Slot, TypeKind, Value};
use crate::target::space;

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Thread,
    Block,
    Cluster,
    Device,
    System,
}

impl Scope {
    fn of(b: &Rewriter, instruction: Instruction) -> Option<Self> {
        Some(match instruction.scope() {
            b"" => Self::System,
            b"device" => Self::Device,
            b"cluster" if b.unit.target.has(90, 78) => Self::Cluster,
            // A wider scope only promises more.
            b"cluster" => Self::Device,
            b"block" => Self::Block,
            b"singlethread" => Self::Thread,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Thread | Self::Block => "cta",
            Self::Cluster => "cluster",
            Self::Device => "gpu",
            Self::System => "sys",
        }
    }
}

pub fn lower<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let mut ordering =
        Some(instruction.ordering()).filter(|&ordering| ordering != Ordering::NotAtomic)?;
    let Some(mut scope) = Scope::of(b, instruction) else {
        let message = format!(
            "the atomic scope `{}` does not exist on NVIDIA GPUs",
            String::from_utf8_lossy(instruction.scope())
        );
        return Some(
            Diagnostic::unsupported(message)
                .help("use `singlethread`, `block`, `cluster`, `device`, or none for the system")
                .into(),
        );
    };
    b.at(instruction);
    match instruction.opcode() {
        Opcode::Fence => return Some(atom::fence(b, ordering, scope).into()),
        Opcode::CmpXchg => ordering = stronger(ordering, instruction.failure_ordering()),
        _ => {}
    }
    let is_exchange = matches!(instruction.opcode(), Opcode::AtomicRmw | Opcode::CmpXchg);
    if b.unit.options.atomics == Atomics::Relaxed && is_exchange && ordering == Ordering::SeqCst {
        (ordering, scope) =
            (Ordering::Relaxed, if scope == Scope::System { Scope::Device } else { scope });
    }

    let space = known_space(instruction.pointer());
    if scope == Scope::Thread
        || matches!(space, Some(space::LOCAL | space::CONSTANT | space::PARAMETER))
    {
        return Some(unshared(b, instruction).into());
    }
    if let Some(error) = impossible(b, instruction) {
        return Some(error.into());
    }
    let pointer =
        b.reinterpret(instruction.pointer(), b.types.pointer(space.unwrap_or(space::GENERIC)));
    let atom = Atom { b, pointer, ordering, scope };
    if space.is_some() || !may_point_to_stack(b, instruction.function()) {
        return Some(shared(&atom, instruction, instruction).into());
    }
    // `atom` is undefined on local memory.
    let is_local = b.intrinsic("llvm.nvvm.isspacep.local", &[], &[pointer]);
    let arm = |is_local, next| {
        if is_local { unshared(b, instruction) } else { shared(&atom, instruction, next) }
    };
    Some(b.choose(instruction, is_local, arm).into())
}

/// Whether a stack slot can be alive while `function` runs: its own, or one of a caller.
fn may_point_to_stack<'c>(b: &Rewriter<'_, 'c>, function: Function<'c>) -> bool {
    let has_slots = |function: Function| {
        let is_copied =
            |index| function.attributes(Slot::Parameter(index)).by_value_type().is_some();
        (0..function.parameters().count() as u32).any(is_copied)
            || function.instructions().any(|at| at.opcode() == Opcode::Alloca)
    };
    let is_callable = !function.is_kernel();
    let candidates = || if is_callable { b.module.definitions().collect() } else { vec![function] };
    let mut known = b.has_stack.borrow_mut();
    is_callable && b.unit.options.relocatable
        || *known
            .entry((!is_callable).then_some(function))
            .or_insert_with(|| candidates().into_iter().any(has_slots))
}

fn stronger(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (_, Ordering::SeqCst) | (Ordering::Relaxed, _) => failure,
        (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
        _ => success,
    }
}

fn impossible(b: &Rewriter, instruction: Instruction) -> Option<Diagnostic> {
    let (bytes, arch) = (b.layout().store_size(instruction.access_type()), b.unit.target.arch);
    let error =
        |problem: String| Diagnostic::unsupported(format!("a {}-bit atomic {problem}", bytes * 8));
    Some(match bytes {
        17.. => error("is wider than any GPU has".into()).help("guard the data with a lock"),
        _ if u64::from(instruction.alignment()) < bytes => error(format!(
            "must be aligned to {bytes} bytes, and this one has alignment {}",
            instruction.alignment()
        )),
        9.. if arch.number() < 90 => {
            error(format!("needs sm_90 or newer, and the target is {arch}"))
                .help("compile with `--arch sm_90`")
        }
        9.. if !b.unit.target.has(90, 84) => {
            error("needs PTX 8.4 or newer".into()).help("compile with `--ptx-version 8.4`")
        }
        _ => return None,
    })
}

/// `cmpxchg` gives the old value and whether it was the expected one; the others only the former.
fn result<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>, old: Value<'c>) -> Value<'c> {
    match instruction.opcode() {
        Opcode::CmpXchg => b.aggregate(
            instruction.ty(),
            &[old, b.compare(Predicate::Eq, old, instruction.operand(1))],
        ),
        _ => old,
    }
}

/// No other thread takes part, so plain accesses do.
fn unshared<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Value<'c> {
    let (pointer, alignment) = (instruction.pointer(), instruction.alignment());
    let finish = |access: Instruction<'c>| {
        access.set_volatile(instruction.is_volatile());
        access.value()
    };
    if instruction.opcode() == Opcode::Store {
        return finish(b.store(instruction.operand(0), pointer, alignment));
    }
    let old = finish(b.load(instruction.access_type(), pointer, alignment));
    if instruction.opcode() != Opcode::Load {
        finish(b.store(operation::apply(b, instruction, old), pointer, alignment));
    }
    result(b, instruction, old)
}

/// Builds before `next`.
fn shared<'c>(
    atom: &Atom<'_, '_, 'c>,
    instruction: Instruction<'c>,
    next: Instruction<'c>,
) -> Value<'c> {
    let (b, ty) = (atom.b, instruction.access_type());
    let outcome = atom.fenced(instruction.opcode(), || match instruction.opcode() {
        Opcode::Load => atom.load(ty),
        Opcode::Store => atom.store(instruction.operand(0)),
        _ => atom
            .native(instruction)
            .unwrap_or_else(|| atom.retry(next, ty, |old| operation::apply(b, instruction, old))),
    });
    if outcome.ty().is(TypeKind::Void) { outcome } else { result(b, instruction, outcome) }
}
