//! Blocks that are enqueued. runtime/opencl/enqueue.cl launches them.
//!
//! clang's kernel for a block takes the literal's address, which is on the parent's stack. So it is
//! given one parameter in place of all: the launch, the offsets of its `local` arguments, and a
//! copy of the literal.

use rustc_hash::FxHashMap;

use super::kernels::LAUNCH_BYTES;
use crate::diagnostic::Diagnostic;
use crate::llvm::{Call, Function, Opcode, Slot};
use crate::unit::Unit;

/// Each function, with the place of the kernel among its arguments. The literal comes next.
const ENQUEUES: &[(&str, usize)] = &[
    ("__enqueue_kernel_basic", 3),
    ("__enqueue_kernel_varargs", 3),
    ("__enqueue_kernel_basic_events", 6),
    ("__enqueue_kernel_events_varargs", 6),
];

const QUERIES: &[&str] = &[
    "__get_kernel_max_sub_group_size_for_ndrange_impl",
    "__get_kernel_sub_group_count_for_ndrange_impl",
];

/// The layout of a block kernel's parameter, in bytes.
#[derive(Clone, Copy)]
pub struct Packet {
    pub literal_offset: u64,
    pub size: u64,
    pub alignment: u64,
}

pub type Enqueued<'c> = FxHashMap<Function<'c>, Packet>;

pub fn enqueued<'c>(unit: &Unit<'_, 'c>) -> Enqueued<'c> {
    let calls = |name| unit.module.function(name).map(Function::call_sites).unwrap_or_default();
    let names = ENQUEUES.iter().map(|(name, _)| name).chain(QUERIES);
    for call in names.flat_map(|name| calls(name)) {
        // SPIR passes the range by value, and the runtime only reads it.
        (0..call.argument_count())
            .for_each(|at| call.attributes(Slot::Parameter(at)).remove("byval"));
    }
    let mut found = Enqueued::default();
    for &(name, position) in ENQUEUES {
        for call in calls(name) {
            match packet(unit, call, position) {
                Some((kernel, packet)) => drop(found.insert(kernel, packet)),
                None => unit.refuse(
                    call.instruction(),
                    Diagnostic::unsupported(
                        "this enqueues a block that is not known when compiling",
                    ),
                ),
            }
        }
    }
    found
}

fn packet<'c>(unit: &Unit, call: Call<'c>, position: usize) -> Option<(Function<'c>, Packet)> {
    let arguments = call.arguments();
    let kernel = arguments.get(position)?.underlying_object().as_function()?;
    let literal = arguments.get(position + 1)?.underlying_object();
    let (ty, alignment) = match literal.as_variable() {
        Some(variable) => (variable.value_type(), variable.alignment()?),
        None => {
            let slot = literal.as_instruction().filter(|slot| slot.opcode() == Opcode::Alloca)?;
            (slot.allocated_type(), slot.alignment())
        }
    };
    let local_count = kernel.parameters().count().checked_sub(1)? as u64;
    let alignment = u64::from(alignment.max(8));
    let literal_offset = (LAUNCH_BYTES + 8 * local_count).next_multiple_of(alignment);
    let size = (literal_offset + unit.module.layout().size(ty)).next_multiple_of(alignment);
    (kernel.is_kernel() && !kernel.is_declaration())
        .then_some((kernel, Packet { literal_offset, size, alignment }))
}
