//! A module's triple and data layout.
//!
//! The layout is part of a module's meaning: the host and the front end have laid out memory by it.
//! So the code generator is given the module's own, not LLVM's newest.

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Layout, Module, Opcode, Slot, Type, TypeKind};
use crate::target::space;

pub const DEFAULT_LAYOUT: &str = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// Refuses a module made for another machine, and puts the rest in one form.
pub fn settle(name: &str, module: &Module) -> Result {
    let (triple, layout) = (module.triple(), module.layout_text());
    let refuse = |problem: String, help: &str| {
        Err(Diagnostic::unsupported(format!("{name} {problem}")).help(help).into())
    };
    let pointer_bytes = |space| module.layout().pointer_size(space);
    let is_32_bit = match triple.split('-').next().unwrap_or("") {
        "nvptx64" => false,
        "nvptx" => true,
        "" | "unknown" => pointer_bytes(space::GENERIC) == 4,
        _ => {
            let help = "have the front end compile for `nvptx64-nvidia-cuda`";
            return refuse(format!("was made for `{triple}`, not for an NVIDIA GPU"), help);
        }
    };
    let help = format!("the layout of 64-bit PTX is \"{DEFAULT_LAYOUT}\"");
    if layout.split('-').any(|part| part == "E") {
        return refuse("has a big-endian data layout, and GPUs are little-endian".into(), &help);
    }
    let prefix = if is_32_bit && layout == DEFAULT_LAYOUT { "p:32:32-" } else { "" };
    let width = if is_32_bit { 4 } else { 8 };
    for space in [space::GENERIC, space::GLOBAL, space::SHARED, space::CONSTANT, space::LOCAL] {
        let bytes = pointer_bytes(space);
        if prefix.is_empty() && bytes != width && !(bytes == 4 && space >= space::SHARED) {
            let problem = format!(
                "has a data layout with {}-bit pointers in address space {space}, where `{}` has {} bits",
                bytes * 8,
                if is_32_bit { "nvptx" } else { "nvptx64" },
                width * 8,
            );
            return refuse(problem, &help);
        }
    }

    // Only sizes and alignments are kept: mangling, stack alignment and the like are a host's.
    let kept = layout.split('-').filter(|part| {
        part.starts_with(['i', 'f', 'v', 'a', 'p'])
            && !part.starts_with("p6:")
            && !part.starts_with("p7:")
    });
    let kept: String = kept.map(|part| format!("{part}-")).collect();
    let cluster = if pointer_bytes(space::SHARED) == 4 { "p7:32:32-" } else { "" };
    let triple = if is_32_bit { "nvptx-nvidia-cuda" } else { "nvptx64-nvidia-cuda" };
    module.set_target(triple, &format!("e-{prefix}p6:32:32-{cluster}{kept}n16:32:64"));
    Ok(())
}

/// Gives `module` the layout of `other`, unless that would move any of its data.
pub fn adopt_layout(module: &Module, other: &Module) -> bool {
    let same = module.layout_text() == other.layout_text()
        || module.triple() == other.triple()
            && types_in_memory(module)
                .into_iter()
                .all(|ty| agree(ty, module.layout(), other.layout()));
    if same {
        module.set_target(&other.triple(), &other.layout_text());
    }
    same
}

fn types_in_memory<'c>(module: &Module<'c>) -> rustc_hash::FxHashSet<Type<'c>> {
    let mut types: rustc_hash::FxHashSet<_> = module.variables().map(|v| v.value_type()).collect();
    for function in module.functions() {
        for (index, parameter) in (0..).zip(function.parameters()) {
            types.insert(
                function
                    .attributes(Slot::Parameter(index))
                    .by_value_type()
                    .unwrap_or(parameter.ty()),
            );
        }
        types.extend(function.instructions().filter_map(
            |instruction| match instruction.opcode() {
                Opcode::Alloca => Some(instruction.allocated_type()),
                Opcode::GetElementPtr => Some(instruction.indexed_type()),
                Opcode::Load | Opcode::Store => Some(instruction.access_type()),
                _ => None,
            },
        ));
    }
    types
}

fn agree(ty: Type, one: Layout, other: Layout) -> bool {
    let moved = |ty: Type| {
        let fields = if ty.is(TypeKind::Struct) { ty.member_count() } else { 0 };
        one.size(ty) != other.size(ty)
            || (0..fields)
                .any(|field| one.member_offset(ty, field) != other.member_offset(ty, field))
    };
    !ty.is_sized() || ty.contains(&|ty| ty.is(TypeKind::ScalableVector)) || !ty.contains(&moved)
}
