//! The intrinsics of NVIDIA's NVVM IR that LLVM spells otherwise.

use super::{Outcome, Rewriter};
use crate::diagnostic::Diagnostic;
use crate::llvm::{Call, Instruction, Type, TypeKind, Value};

pub fn translate<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    let callee = call.called_function()?;
    if callee.intrinsic().is_some_and(|name| name != "llvm.nvvm.texsurf.handle") {
        return None;
    }
    let name = std::str::from_utf8(callee.name_bytes().strip_prefix(b"llvm.nvvm.")?).ok()?;
    b.at(instruction);
    let arguments = call.arguments();
    // A mode that is not constant yet may be after optimisation.
    let pick = |mode: Value, names: &[&'static str]| {
        names.get(usize::try_from(mode.as_int()?).ok()?).copied().filter(|name| !name.is_empty())
    };
    let nvvm = |name: &str, arguments: &[Value<'c>]| {
        checked(b, &format!("llvm.nvvm.{name}"), &[], arguments)
    };
    let value = match (name, &arguments[..]) {
        ("shfl.sync.i32", &[mask, mode, value, lane, clamp]) => nvvm(
            &format!("shfl.sync.{}.i32p", pick(mode, &["idx", "up", "down", "bfly"])?),
            &[mask, value, lane, clamp],
        )?,
        ("vote.sync", &[mask, mode, predicate]) => {
            let vote = nvvm(
                &format!("vote.{}.sync", pick(mode, &["all", "any", "uni", "ballot"])?),
                &[mask, predicate],
            )?;
            let pair = b.types.structure(&[b.types.int(32), b.types.int(1)]);
            b.with_field(pair.zero(), vote, (vote.ty().bits() == Some(1)).into())
        }
        ("match.all.sync.i32" | "match.all.sync.i64", _) => nvvm(&format!("{name}p"), &arguments)?,
        ("membar", &[flags]) => nvvm(
            pick(flags, &["membar.gl", "membar.cta", "membar.sys", "", "fence.sc.cluster"])?,
            &[],
        )?,
        ("cluster.barrier", &[flags]) => {
            let step = match flags.as_int()? {
                0x00 => "arrive",
                0x10 => "arrive.relaxed",
                0x01 => "wait",
                _ => return None,
            };
            nvvm(&format!("barrier.cluster.{step}"), &[])?
        }
        ("isspacep.cluster_shared", _) => nvvm("isspacep.shared.cluster", &arguments)?,
        ("isspacep.grid_const", &[pointer])
            if !b.unit.target.has(70, 77) && pointer.ty().is(TypeKind::Pointer) =>
        {
            return Some(
                Diagnostic::unsupported(format!(
                    "`llvm.nvvm.{name}` needs sm_70 and PTX 7.7 or newer"
                ))
                .into(),
            );
        }
        ("isspacep.grid_const", &[pointer]) => {
            b.asm("isspacep.param $0, $1;", "=b,l", b.types.int(1), &[pointer])
        }
        (_, &[_, handle]) if name.starts_with("texsurf.handle") => {
            b.apply("llvm.nvvm.texsurf.handle.internal", &[handle])
        }
        _ => matrix(b, name.strip_prefix("hmma.")?, call)?,
    };
    Some(reshape(b, value, call.ty()).map_or_else(
        || {
            Diagnostic::invalid(format!("`llvm.nvvm.{name}` does not return `{}`", call.ty()))
                .into()
        },
        Outcome::Replace,
    ))
}

/// Calls an intrinsic if it exists and the arguments suit it, each as the same bits.
fn checked<'c>(
    b: &Rewriter<'_, 'c>,
    name: &str,
    overloads: &[Type<'c>],
    arguments: &[Value<'c>],
) -> Option<Value<'c>> {
    let callee = b.declare_intrinsic(name, overloads)?;
    let parameters = Some(callee.value_type().parameters())
        .filter(|parameters| parameters.len() == arguments.len())?;
    let arguments: Option<Vec<_>> =
        arguments.iter().zip(parameters).map(|(&value, ty)| reshape(b, value, ty)).collect();
    Some(b.call_through(callee.value_type(), callee.value(), &arguments?).value())
}

/// NVVM IR has `i32` where LLVM has `<2 x half>`, and may name its structs.
fn reshape<'c>(b: &Rewriter<'_, 'c>, value: Value<'c>, to: Type<'c>) -> Option<Value<'c>> {
    let from = value.ty();
    if from == to {
        return Some(value);
    }
    if from.is(TypeKind::Struct)
        && to.is(TypeKind::Struct)
        && from.member_count() == to.member_count()
    {
        let fields: Option<Vec<_>> = (0..to.member_count())
            .map(|index| reshape(b, b.field(value, index as u32), to.member(index)))
            .collect();
        return Some(b.aggregate(to, &fields?));
    }
    let is_plain = |ty: Type| ty.is_sized() && !ty.is_aggregate();
    (is_plain(from) && is_plain(to) && b.layout().bits(from) == b.layout().bits(to))
        .then(|| b.reinterpret(value, to))
}

/// `hmma.SHAPE.ld.a`, `.ld.c.f32`, `.st.c.f16`, `.mma.f32.f16` and so on: LLVM's `wmma`, with the
/// layouts as operands.
fn matrix<'c>(b: &Rewriter<'_, 'c>, name: &str, call: Call<'c>) -> Option<Value<'c>> {
    let layout = |bit: i64| if bit & 1 == 0 { "row" } else { "col" };
    let words: Vec<_> = name.split('.').collect();
    match (&words[..], &call.arguments()[..]) {
        (&[shape, "mma", result, accumulator, ..], [layouts, saturates, rest @ ..]) => {
            let (layouts, finite) =
                (layouts.as_int()?, if saturates.as_int()? == 0 { "" } else { ".satfinite" });
            let (first, second) = (layout(layouts >> 1), layout(layouts));
            checked(
                b,
                &format!(
                    "llvm.nvvm.wmma.{shape}.mma.{first}.{second}.{result}.{accumulator}{finite}"
                ),
                &[],
                rest,
            )
        }
        (
            &[shape, action @ ("ld" | "st"), fragment, ref suffixes @ ..],
            &[pointer, stride, order, ref data @ ..],
        ) => {
            let element = if fragment == "c" { suffixes.first()? } else { "f16" };
            let step = if action == "ld" { format!("load.{fragment}") } else { "store.d".into() };
            let name = format!(
                "llvm.nvvm.wmma.{shape}.{step}.{}.stride.{element}",
                layout(order.as_int()?)
            );
            checked(
                b,
                &name,
                &[Some(pointer.ty()).filter(|ty| ty.is(TypeKind::Pointer))?],
                &[&[pointer], data, &[stride]].concat(),
            )
        }
        _ => None,
    }
}
