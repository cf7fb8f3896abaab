//! Modules with 32-bit pointers. CUDA has only 64-bit ones, so they are widened, while `size_t`
//! keeps its 32 bits. That is right unless the code has counted on a pointer's size.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::llvm::{Instruction, Module, Opcode, Type, TypeKind, Value};
use crate::target::space;

/// The generic spaces of NVPTX and of SPIR, whose pointers may lead anywhere.
const WIDE_SPACES: &[u32] = &[0, 4];

pub fn check(name: &str, module: &Module) -> Result {
    let instructions = || module.definitions().flat_map(|function| function.instructions());
    let tables: FxHashSet<_> = instructions().filter_map(table_space).collect();
    for instruction in instructions() {
        if let Some(problem) = reliance(instruction, &tables) {
            let function = quoted(&instruction.function().name());
            let message = format!("{name} has 32-bit pointers, and {function} {problem}");
            return Err(Diagnostic::unsupported(message)
                .note("CUDA has only 64-bit pointers")
                .help("compile the source for `spir64` or `nvptx64-nvidia-nvcl`")
                .into());
        }
    }
    Ok(())
}

/// The address space in which this uses memory that holds pointers. The stack counts as its own.
fn table_space(instruction: Instruction) -> Option<u32> {
    let pointer = match instruction.opcode() {
        Opcode::Alloca => return is_table(instruction.allocated_type()).then_some(space::LOCAL),
        Opcode::GetElementPtr if is_table(instruction.indexed_type()) => instruction.operand(0),
        Opcode::Load | Opcode::Store if holds_pointer(instruction.access_type()) => {
            instruction.pointer()
        }
        _ => return None,
    };
    let object = pointer.underlying_object();
    match object.as_instruction().filter(|slot| slot.opcode() == Opcode::Alloca) {
        Some(_) => None,
        None => object.ty().address_space(),
    }
}

fn holds_pointer(ty: Type) -> bool {
    ty.contains(&|ty| matches!(ty.kind(), TypeKind::Pointer | TypeKind::TargetExt))
}

fn is_table(ty: Type) -> bool {
    ty.is_aggregate() && holds_pointer(ty)
}

fn object_type(pointer: Value<'_>) -> Option<Type<'_>> {
    let object = pointer.underlying_object();
    let slot = object.as_instruction().filter(|slot| slot.opcode() == Opcode::Alloca);
    slot.map(Instruction::allocated_type).or(object.as_variable().map(|it| it.value_type()))
}

fn reliance(instruction: Instruction, tables: &FxHashSet<u32>) -> Option<&'static str> {
    let may_hold_pointer = |pointer: Value| {
        let space = pointer.ty().address_space().filter(|space| !WIDE_SPACES.contains(space));
        let is_shared_with_table = space.map_or(!tables.is_empty(), |space| {
            tables.iter().any(|table| *table == space || WIDE_SPACES.contains(table))
        });
        object_type(pointer).map_or(is_shared_with_table, holds_pointer)
    };
    let by_bytes = "counts the bytes of data that may hold pointers";
    match instruction.opcode() {
        Opcode::IntToPtr => {
            (!instruction.operand(0).is_constant()).then_some("makes a pointer from an integer")
        }
        Opcode::GetElementPtr if instruction.indexed_type().int_bits() == Some(8) => {
            may_hold_pointer(instruction.operand(0)).then_some(by_bytes)
        }
        Opcode::Call => {
            let call = instruction.as_call()?;
            let name = call.called_function()?.name();
            if name.starts_with("__enqueue_kernel") || name.contains("ndrange") {
                return Some("enqueues a block");
            }
            let pointers = call.arguments().into_iter().filter(|it| it.ty().is(TypeKind::Pointer));
            (name.starts_with("llvm.mem") && { pointers }.any(may_hold_pointer)).then_some(by_bytes)
        }
        _ => None,
    }
}
