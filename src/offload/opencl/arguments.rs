//! Tells the host how to pass each argument of a kernel.

use serde::{Deserialize, Serialize};

use super::is_opencl;
use crate::llvm::{Function, Module, Slot, Value};

/// An attribute of the parameters that were `local` pointers.
pub const LOCAL_MARK: &str = "llptx.local-offset";
/// In `!kernel_arg_addr_space`, on every target.
pub const CONSTANT: i64 = 2;

/// An argument of an OpenCL kernel, as its source declares it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    pub kind: ArgumentKind,
    /// Such as `float4*`, if the module says.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// clang records it with `-cl-kernel-arg-info`.
    pub name: Option<String>,
    /// For an image or a pipe: `read_only`, `write_only` or `read_write`.
    pub access: Option<String>,
}

/// What the host passes. docs/opencl.md has the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ArgumentKind {
    /// The value's bytes.
    Value,
    /// A device address.
    Global,
    /// A device address, in global memory.
    Constant,
    /// An offset into the launch's dynamic shared memory.
    Local,
    /// The device address of an image descriptor.
    Image,
    /// The sampler's `CLK_` bits.
    Sampler,
    /// The device address of a pipe's header.
    Pipe,
    /// Anything, as there is one device queue.
    Queue,
}

/// One for each parameter of an OpenCL kernel; none for another kernel.
pub fn describe_arguments<'c>(module: &Module<'c>, kernel: Function<'c>) -> Vec<Argument> {
    if !is_opencl(module) {
        return Vec::new();
    }
    let [spaces, accesses, types, bases, qualifiers, names] =
        ["addr_space", "access_qual", "type", "base_type", "type_qual", "name"]
            .map(|key| kernel_metadata(module, kernel, &format!("kernel_arg_{key}")));
    let describe = |(index, parameter): (usize, Value)| {
        let text = |list: &[Option<Value>]| {
            Some(String::from_utf8_lossy((*list.get(index)?)?.as_metadata_string()?).into_owned())
        };
        let attributes = kernel.attributes(Slot::Parameter(index as u32));
        let access = text(&accesses).filter(|access| access != "none");
        let kind = match text(&bases).or(text(&types)).as_deref() {
            _ if attributes.string(LOCAL_MARK).is_some() => ArgumentKind::Local,
            _ if text(&qualifiers).is_some_and(|all| all.contains("pipe")) => ArgumentKind::Pipe,
            Some(ty) if ty.starts_with("image") && access.is_some() => ArgumentKind::Image,
            Some("sampler_t") => ArgumentKind::Sampler,
            Some("queue_t") => ArgumentKind::Queue,
            _ if parameter.ty().address_space().is_none() || attributes.has("byval") => {
                ArgumentKind::Value
            }
            _ if spaces.get(index).and_then(|&space| space?.as_int()) == Some(CONSTANT) => {
                ArgumentKind::Constant
            }
            _ => ArgumentKind::Global,
        };
        Argument { kind, type_name: text(&types), name: text(&names), access }
    };
    kernel.parameters().enumerate().map(describe).collect()
}

/// A list that is attached to the kernel, or that SPIR 1.2 keeps in `!opencl.kernels`.
pub fn kernel_metadata<'c>(
    module: &Module<'c>,
    kernel: Function<'c>,
    key: &str,
) -> Vec<Option<Value<'c>>> {
    let listed = || {
        let entries = module.named_metadata(c"opencl.kernels");
        let entry = entries.iter().find(|entry| entry.first() == Some(&Some(kernel.value())))?;
        entry.iter().filter_map(|&list| list?.as_metadata_node()).find_map(|list| {
            let (name, values) = list.split_first()?;
            ((*name)?.as_metadata_string()? == key.as_bytes()).then(|| values.to_vec())
        })
    };
    kernel.metadata(key).or_else(listed).unwrap_or_default()
}
