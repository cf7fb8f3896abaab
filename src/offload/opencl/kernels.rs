//! Gives kernels parameters that CUDA's driver can pass.

use super::arguments::{CONSTANT, LOCAL_MARK, kernel_metadata};
use super::blocks::{Enqueued, Packet};
use crate::diagnostic::Result;
use crate::legalize;
use crate::llvm::{Builder, Function, Linkage, Opcode, Slot, Value, Variable};
use crate::offload::{add_shared, generic_address, give_to_host};
use crate::target::space;
use crate::unit::Unit;

/// The runtime calls this for the address of its `struct launch`.
pub const LAUNCH_QUERY: &str = "__llptx_opencl_launch";
/// The size of `struct launch` in runtime/opencl/work_items.h.
pub const LAUNCH_BYTES: u64 = 32;
/// That of OpenCL's widest type.
const LOCAL_ALIGNMENT: u32 = 128;

pub fn lower<'c>(unit: &Unit<'_, 'c>, enqueued: &Enqueued<'c>) -> Result {
    // Calls must keep the parameters that the source has.
    legalize::redirect_kernel_calls(unit)?;
    release_bodies(unit);
    let launch = Launch::provide(unit, !enqueued.is_empty());
    let b = unit.builder();
    for kernel in unit.module.kernels().collect::<Vec<_>>() {
        apply_metadata(unit, kernel);
        let (kernel, source) = match enqueued.get(&kernel) {
            Some(&packet) => {
                let kernel = take_packet(&b, kernel, packet);
                (kernel, kernel.parameters().next())
            }
            None => (take_local_offsets(&b, kernel), launch.map(|launch| launch.host.value())),
        };
        if let (Some(Launch { copy: Some(copy), .. }), Some(source)) = (launch, source) {
            // Every thread writes the same bytes, so none need wait for another.
            at_start(&b, kernel).copy((copy.value(), 8), (source, 8), b.i64(LAUNCH_BYTES as i64));
        }
    }
    Ok(())
}

/// clang puts a kernel's body in a function of its own, so that other kernels can call it.
fn release_bodies(unit: &Unit) {
    for body in unit.module.definitions() {
        if body.name_bytes().starts_with(b"__clang_ocl_kern_imp_") {
            if !body.has("optnone") {
                body.attributes(Slot::Function).remove("noinline");
            }
            if !unit.options.relocatable {
                body.set_linkage(Linkage::Internal);
            }
        }
    }
}

/// Where the work-item functions find the global offset and the number of dimensions.
#[derive(Clone, Copy)]
struct Launch<'c> {
    host: Variable<'c>,
    /// Where a kernel may be launched from the device, each work-group has a copy.
    copy: Option<Variable<'c>>,
}

impl<'c> Launch<'c> {
    fn provide(unit: &Unit<'_, 'c>, has_blocks: bool) -> Option<Self> {
        let module = unit.module;
        let query = module.function(LAUNCH_QUERY)?;
        let ty = module.types().int(64).array(LAUNCH_BYTES / 8);
        let host = module.add_variable("__opencl_launch", ty.zero(), space::CONSTANT);
        give_to_host(host);
        let copy = has_blocks.then(|| add_shared(module, "__llptx_launch", ty));
        for call in query.call_sites() {
            call.replace(generic_address(copy.unwrap_or(host)));
        }
        Some(Self { host, copy })
    }
}

fn apply_metadata<'c>(unit: &Unit<'_, 'c>, kernel: Function<'c>) {
    let numbers = |key| {
        let values = kernel_metadata(unit.module, kernel, key).into_iter();
        values.map_while(|value| value?.as_int()).collect::<Vec<_>>()
    };
    if let [x, y, z] = numbers("reqd_work_group_size")[..] {
        kernel.attributes(Slot::Function).add_string("nvvm.reqntid", &format!("{x},{y},{z}"));
    }
    for ((index, parameter), space) in
        (0..).zip(kernel.parameters()).zip(numbers("kernel_arg_addr_space"))
    {
        let attributes = kernel.attributes(Slot::Parameter(index));
        if space == CONSTANT && parameter.ty().address_space().is_some() {
            // Its loads can then go through the read-only cache.
            attributes.add("noalias");
            if !attributes.has("readnone") {
                attributes.add("readonly");
            }
        }
    }
}

fn at_start<'b, 'm, 'c>(b: &'b Builder<'m, 'c>, kernel: Function<'c>) -> &'b Builder<'m, 'c> {
    let first = kernel.instructions().find(|at| at.opcode() != Opcode::Alloca);
    b.before(first.expect("a terminator"))
}

/// The address at `offset` in the shared memory that a launch sizes.
fn local_argument<'c>(b: &Builder<'_, 'c>, offset: Value<'c>) -> Value<'c> {
    const NAME: &str = "__llptx_local_arguments";
    let memory = b.module.variable(NAME).unwrap_or_else(|| {
        let memory = add_shared(b.module, NAME, b.types.int(8).array(0));
        memory.clear_initializer();
        memory.set_linkage(Linkage::External);
        memory.set_alignment(LOCAL_ALIGNMENT);
        memory
    });
    b.offset(memory.value(), offset)
}

fn take_local_offsets<'c>(b: &Builder<'_, 'c>, old: Function<'c>) -> Function<'c> {
    let is_local = |parameter: Value| parameter.ty().address_space() == Some(space::SHARED);
    if !old.parameters().any(is_local) {
        return old;
    }
    let types = old.parameters().map(|it| if is_local(it) { b.types.int(64) } else { it.ty() });
    let new = old.retype(old.value_type().result().function(&types.collect::<Vec<_>>(), false));
    at_start(b, new);
    for (index, (before, after)) in (0..).zip(old.parameters().zip(new.parameters())) {
        let attributes = new.attributes(Slot::Parameter(index));
        if is_local(before) {
            attributes.add_string(LOCAL_MARK, "");
            before.replace_uses(local_argument(b, after));
        } else {
            attributes.copy_from(old.attributes(Slot::Parameter(index)));
            before.replace_uses(after);
        }
    }
    old.erase();
    new
}

fn take_packet<'c>(b: &Builder<'_, 'c>, old: Function<'c>, packet: Packet) -> Function<'c> {
    let new = old.retype(b.types.void().function(&[b.types.pointer(space::GENERIC)], false));
    let attributes = new.attributes(Slot::Parameter(0));
    attributes.add_by_value_type(b.types.int(8).array(packet.size));
    attributes.add_number("align", packet.alignment);
    let start = new.parameters().next().expect("just added");
    let field = |offset: u64| b.offset(start, b.i64(offset as i64));
    at_start(b, new);
    for (index, parameter) in (0..).zip(old.parameters()) {
        let value = match index {
            0 => field(packet.literal_offset),
            _ => {
                let place = field(LAUNCH_BYTES + 8 * (index - 1));
                local_argument(b, b.load(b.types.int(64), place, 8).value())
            }
        };
        parameter.replace_uses(b.reinterpret(value, parameter.ty()));
    }
    old.erase();
    new
}
