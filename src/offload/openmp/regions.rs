//! The starts of kernels and of parallel regions. Each is specialised here, since the runtime could
//! only call a region's body through a pointer, and with a fixed number of arguments.

use super::spmd::calls_to;
use super::threads::state_slot;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Builder, Call, TypeKind, Value};
use crate::target::space;
use crate::unit::Unit;

pub const KERNEL_START: &str = "__kmpc_target_init";

/// How a kernel's threads run its serial code. runtime/openmp/state.h has the values.
#[derive(Clone, Copy, PartialEq)]
pub struct Mode(i64);

impl Mode {
    pub const GENERIC: Self = Self(1);
}

pub fn kernel_starts<'c>(unit: &Unit<'_, 'c>) -> Vec<(Call<'c>, Option<Mode>)> {
    let mode = |start: Call| {
        let [environment, _] = start.arguments()[..] else { return None };
        let configuration = environment.underlying_object().as_variable()?.initializer()?;
        Some(Mode(configuration.member(0)?.member(2)?.as_int()? & 3))
    };
    calls_to(unit, KERNEL_START).into_iter().map(|start| (start, mode(start))).collect()
}

pub fn lower(unit: &Unit) -> Result {
    let builder = unit.builder();
    let mut has_workers = unit.options.relocatable;
    for (start, mode) in kernel_starts(unit) {
        let Some(mode) = mode else {
            unit.refuse(start.instruction(), unknown_form(start));
            continue;
        };
        has_workers |= mode == Mode::GENERIC;
        let name = if mode == Mode::GENERIC { "generic" } else { "spmd" };
        start.replace(builder.before(start.instruction()).call(
            &format!("__llptx_omp_start_{name}"),
            start.ty(),
            &[builder.i32(mode.0), start.operand(1)],
        ));
    }
    let regions = ["__kmpc_parallel_60", "__kmpc_parallel_51"].map(|name| calls_to(unit, name));
    for call in regions.concat() {
        match parallel(&builder, call, has_workers) {
            Some(()) => call.erase(),
            None => unit.refuse(call.instruction(), unknown_form(call)),
        }
    }
    // Without workers, nothing needs the wrappers through which they enter a region.
    unit.run_passes("globaldce")
}

fn unknown_form(call: Call) -> Diagnostic {
    let name = call.callee().name();
    Diagnostic::unsupported(format!(
        "this call of `{name}` is not in the form that clang 22 writes"
    ))
}

/// Builds `if (fork(…)) body(&thread, &zero, arguments…); join(…)` before `call`.
fn parallel<'c>(b: &Builder<'_, 'c>, call: Call<'c>, has_workers: bool) -> Option<()> {
    const MOST_ARGUMENTS: i64 = 1 << 16;
    let [place, _, condition, threads, _, body, wrapper, list, count, ref strict @ ..] =
        call.arguments()[..]
    else {
        return None;
    };
    let (int, pointer) = (b.types.int(32), b.types.pointer(space::GENERIC));
    let length = count.as_int().filter(|length| (0..MOST_ARGUMENTS).contains(length))?;
    (body.ty() == pointer && list.ty() == pointer && call.ty().is(TypeKind::Void)).then_some(())?;

    let outer = state_slot(b.before(call.instruction()));
    let strict = strict.first().copied().unwrap_or(int.zero());
    let wrapper = if has_workers { wrapper } else { pointer.zero() };
    let fork = [outer, condition, threads, strict, wrapper, list, count];
    let takes_part = b.call("__llptx_omp_fork", b.types.int(1), &fork);

    let head = call.block();
    let tail = call.split_block();
    let inside = tail.insert_before();
    b.at_end(head).branch(takes_part, inside, tail);
    b.at_end(inside);
    let in_memory = |value: Value<'c>| {
        let slot = b.slot(int, 4);
        b.store(value, slot, 4);
        slot
    };
    let mut arguments =
        vec![in_memory(b.call("__kmpc_global_thread_num", int, &[place])), in_memory(int.zero())];
    let size = b.module.layout().pointer_size(space::GENERIC);
    arguments.extend((0..length).map(|index| {
        b.load(pointer, b.offset(list, b.i64(index * i64::from(size))), size).value()
    }));
    // A later rewrite converts those that the body takes as integers.
    let ty = b.types.void().function(&vec![pointer; arguments.len()], false);
    b.call_through(ty, body, &arguments);
    b.jump(tail);

    b.before(call.instruction()).call("__llptx_omp_join", b.types.void(), &[outer, count]);
    Some(())
}
