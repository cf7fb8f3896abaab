//! The last changes to each function's IR, which shape it for instruction selection.

use super::layout;
use crate::diagnostic::Result;
use crate::llvm::{Function, Instruction, Opcode, Value};
use crate::target::space;
use crate::unit::Unit;
use crate::{graph, optimize};

pub fn functions(unit: &Unit) -> Result {
    for function in unit.module.definitions() {
        if function.is_kernel() && unit.optimizes(function) {
            mark_pointers_in_structs(unit, function);
        }
        unit.run_function_passes(function, "nvptx-lower-args")?;
        optimize::for_selection(unit, function)?;
        if unit.optimizes(function) {
            sink_offsets(unit, function);
            layout::order_blocks(function);
            layout::cut_long_chains(&unit.builder(), function);
        }
    }
    Ok(())
}

/// A host can only pass pointers to global memory. LLVM knows that of a kernel's plain and `byval`
/// parameters, but not of its struct values.
fn mark_pointers_in_structs<'c>(unit: &Unit<'_, 'c>, kernel: Function<'c>) {
    let is_field = |user: &Value| {
        user.as_instruction()
            .is_some_and(|user| matches!(user.opcode(), Opcode::ExtractValue | Opcode::IntToPtr))
    };
    let structs = kernel.parameters().filter(|parameter| parameter.ty().is_aggregate());
    let fields = graph::reachable(structs, |value| value.users().filter(is_field));
    for field in fields
        .into_iter()
        .filter(|field| field.ty().address_space() == Some(space::GENERIC))
        .filter_map(Value::as_instruction)
    {
        let builder = unit.builder();
        let copy: Instruction = builder.before(field).duplicate(field, &[]);
        let global = builder.reinterpret(copy.value(), builder.types.pointer(space::GLOBAL));
        field.replace(builder.reinterpret(global, copy.ty()));
    }
}

/// Instruction selection sees one block at a time, and can fold `+ 16` into an access only there.
fn sink_offsets<'c>(unit: &Unit<'_, 'c>, function: Function<'c>) {
    let builder = unit.builder();
    let is_offset = |address: &Instruction| {
        address.opcode() == Opcode::GetElementPtr
            && address.operands().skip(1).all(Value::is_constant)
    };
    let mut unused = Vec::new();
    for access in function
        .instructions()
        .filter(|access| matches!(access.opcode(), Opcode::Load | Opcode::Store))
    {
        if let Some(address) = access
            .pointer()
            .as_instruction()
            .filter(|address| address.block() != access.block())
            .filter(is_offset)
        {
            let copy = builder.before(access).duplicate(address, &[]);
            access.set_operand((access.opcode() == Opcode::Store).into(), copy.value());
            unused.extend((!address.is_used()).then_some(address));
        }
    }
    unused.into_iter().for_each(Instruction::erase);
}
