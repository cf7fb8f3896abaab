//! Imports the builtin functions, and fits them to the module.

use super::kernels::LAUNCH_QUERY;
use super::mangling::split;
use crate::diagnostic::Result;
use crate::link::{self, Source};
use crate::llvm::{Builder, Call, Function, Instruction, Opcode, Slot, Type, TypeKind, Value};
use crate::target::space;
use crate::unit::Unit;

const DENORMALS: &str = "denormal-fp-math-f32";
const FLUSH: &str = "preserve-sign,preserve-sign";

/// llptx's own come first. They replace a few of libclc's, which also takes long to open.
const SOURCES: &[Source] = &[
    Source {
        may_define: |name| {
            name.starts_with('_') && !name.starts_with("__nv_") && name != LAUNCH_QUERY
        },
        open: |job| Ok(job.compiler.builtins.opencl()),
    },
    Source {
        may_define: |name| {
            split(name).is_some_and(|(base, parameters)| {
                let takes_half = parameters.contains("Dh") || parameters.contains("DF16_");
                base.starts_with("convert_half")
                    || base == "nan"
                    || takes_half && !base.contains("_half")
            })
        },
        open: |job| Ok(job.compiler.builtins.opencl_half()),
    },
    Source { may_define: |name| split(name).is_some(), open: |job| job.compiler.builtins.libclc() },
];

pub fn import(unit: &Unit) -> Result {
    // A module that flushes denormals gets the libraries that `--ftz` would give it.
    let flushes = unit.module.definitions().all(|function| {
        let attributes = function.attributes(Slot::Function);
        attributes.string(DENORMALS).or(attributes.string("denormal-fp-math"))
            == Some(FLUSH.as_bytes())
    });
    if flushes {
        unit.module.add_integer_flag("nvvm-reflect-ftz", 1);
    }
    let builder = unit.builder();
    for function in link::import_with(unit, SOURCES)? {
        if flushes {
            function.attributes(Slot::Function).add_string(DENORMALS, FLUSH);
        }
        if split(&function.name()).is_some() {
            if unit.options.fma {
                function.instructions().for_each(|at| forbid_contraction(&builder, at));
            }
            for call in function.call_sites() {
                adapt_call(&builder, call, function);
            }
        }
    }
    Ok(())
}

/// libclc's algorithms count on each product being rounded, but LLVM and ptxas would fuse it into
/// a sum. Neither touches a sum that names its rounding.
fn forbid_contraction<'c>(b: &Builder<'_, 'c>, sum: Instruction<'c>) {
    let name = match (sum.opcode(), sum.ty().scalar().kind()) {
        (Opcode::FAdd | Opcode::FSub, TypeKind::Float) => "llvm.nvvm.add.rn.f",
        (Opcode::FAdd | Opcode::FSub, TypeKind::Double) => "llvm.nvvm.add.rn.d",
        _ => return,
    };
    b.before(sum);
    let (left, right) = (sum.operand(0), sum.operand(1));
    let right = if sum.opcode() == Opcode::FSub { b.negate_float(right) } else { right };
    let add = |pair: [Value<'c>; 2]| b.intrinsic(name, &[], &pair);
    let lane = |index: u32| add([left, right].map(|side| b.lane(side, b.i32(index.into()))));
    sum.replace(match sum.ty().lanes() {
        Some(count) => b.vector(&(0..count).map(lane).collect::<Vec<_>>()),
        None => add([left, right]),
    });
}

/// Handles samplers, and a result that the caller takes through a pointer or with lanes of another
/// width. Other differences are converted later, as for any call.
fn adapt_call<'c>(b: &Builder<'_, 'c>, call: Call<'c>, callee: Function<'c>) {
    let (result, mut arguments) = (callee.value_type().result(), call.arguments());
    let is_integers = |ty: Type| ty.lanes().is_some() && ty.scalar().is(TypeKind::Int);
    let is_resized = is_integers(result)
        && is_integers(call.ty())
        && result.lanes() == call.ty().lanes()
        && result != call.ty();
    let is_indirect = !arguments.is_empty()
        && call.attributes(Slot::Parameter(0)).has("sret")
        && result.is_sized();
    let sampler =
        callee.parameters().position(|it| it.ty().address_space() == Some(space::CONSTANT));
    if !is_resized && !is_indirect && sampler.is_none() {
        return;
    }
    b.before(call.instruction());
    let place = is_indirect.then(|| arguments.remove(0));
    if let Some(sampler) = sampler.and_then(|index| arguments.get_mut(index)) {
        // It is bits in a pointer, which a cast between address spaces would change.
        *sampler = b.as_int(*sampler);
    }
    let result = if is_resized || is_indirect { result } else { call.ty() };
    let ty = result.function(&arguments.iter().map(|it| it.ty()).collect::<Vec<_>>(), false);
    let value = b.call_through(ty, callee.value(), &arguments).value();
    match place {
        Some(place) => {
            b.store(value, place, b.module.layout().alignment(result));
            call.erase();
        }
        None if is_resized => call.replace(b.resize(value, call.ty(), true)),
        None => call.replace(value),
    }
}
