//! Address spaces: where variables live, and what may be written.

use super::{Outcome, Rewriter};
use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::llvm::{Instruction, Opcode, Value, ValueKind};
use crate::target::space;
use crate::unit::Unit;

/// A variable in the generic space lives in global memory.
pub fn move_variables(unit: &Unit) -> Result {
    for old in unit.module.variables() {
        if old.space() == space::GENERIC
            && !old.is_thread_local()
            && !old.name_bytes().starts_with(b"llvm.")
        {
            let new = old.retype(old.value_type(), space::GLOBAL);
            old.initializer().into_iter().for_each(|value| new.set_initializer(value));
            old.replace_uses(new.constant_pointer(old.ty()));
            old.erase();
        }
    }
    Ok(())
}

/// PTX converts only to and from generic addresses, and between the two kinds of shared ones.
pub fn cast_through_generic<'c>(
    b: &Rewriter<'_, 'c>,
    cast: Instruction<'c>,
) -> Option<Outcome<'c>> {
    let spaces =
        [cast.operand(0).ty().scalar().address_space()?, cast.ty().scalar().address_space()?];
    if spaces.contains(&space::GENERIC)
        || spaces.iter().all(|&space| matches!(space, space::SHARED | space::CLUSTER))
    {
        return None;
    }
    // The freeze keeps the two casts from being folded into one again.
    let generic = b
        .at(cast)
        .reinterpret(cast.operand(0), cast.ty().with_scalar(b.types.pointer(space::GENERIC)));
    Some(b.reinterpret(b.freeze(generic), cast.ty()).into())
}

/// PTX has no volatile load from a parameter, and no other thread can see one.
pub fn load_parameter_plainly<'c>(
    _: &Rewriter<'_, 'c>,
    load: Instruction<'c>,
) -> Option<Outcome<'c>> {
    if load.is_volatile() && known_space(load.pointer()) == Some(space::LOCAL) {
        load.pointer().underlying_object().parameter_of().inspect(|_| load.set_volatile(false));
    }
    None
}

/// The optimiser deletes a write to constant memory without a word.
pub fn refuse_write<'c>(_: &Rewriter<'_, 'c>, write: Instruction<'c>) -> Option<Outcome<'c>> {
    let pointer = match write.as_call() {
        Some(call) => {
            call.intrinsic().filter(|name| name.starts_with("llvm.mem")).map(|_| call.operand(0))?
        }
        None => write.pointer(),
    };
    let is_constant = |pointer: Value| pointer.ty().address_space() == Some(space::CONSTANT);
    let mut base = pointer;
    // Unreachable code may hold a cycle, so the walk is bounded.
    for _ in 0..8 {
        match base.as_instruction().map(Instruction::opcode).or_else(|| base.expression()) {
            Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast) => {
                base = base.operand(0)
            }
            _ => break,
        }
    }
    if !is_constant(pointer) && !is_constant(base) {
        return None;
    }
    let named = if base.kind() == ValueKind::Variable {
        format!("{} in ", quoted(&base.name()))
    } else {
        String::new()
    };
    let error = Diagnostic::unsupported(format!(
        "this writes to {named}constant memory, which kernels can only read"
    ));
    Some(error.help("use global memory, address space 1").into())
}

/// The space that `pointer` is known to point into.
pub fn known_space(pointer: Value) -> Option<u32> {
    let specific =
        |value: Value| value.ty().address_space().filter(|&space| space != space::GENERIC);
    let object = pointer.underlying_object();
    specific(pointer).or(specific(object)).or_else(|| match object.as_instruction() {
        Some(slot) => (slot.opcode() == Opcode::Alloca).then_some(space::LOCAL),
        None => {
            let function = object.parameter_of()?;
            let index = function.parameters().position(|parameter| parameter == object)?;
            match function.attributes(crate::llvm::Slot::Parameter(index as u32)).by_value_type() {
                Some(_) => Some(space::LOCAL),
                None => function.is_kernel().then_some(space::GLOBAL),
            }
        }
    })
}
