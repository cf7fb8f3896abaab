//! The host module: a table of entries, written as IR, which LLVM's offload wrapper registers.
//!
//! Each object has a table of its own, not a linker section. So objects in one program stay apart,
//! and `--gc-sections` has nothing to drop.

use std::fmt::Write;

use super::header::{self, Names};
use super::{Entry, EntryKind, Runtime, openmp};
use crate::diagnostic::Result;
use crate::llvm::{Context, Module};
use crate::{Emit, Options};

/// LLVM's `__tgt_offload_entry`: zero, version, runtime, flags, address, name, size, alignment,
/// and a second address.
const ENTRY_TYPE: &str = "%entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }\n";

/// The wrapper passes HIP's arguments to `__cudaRegisterManagedVar`, and libcudart's differ.
/// So its call goes to this adapter, which then gives up the name.
const MANAGED_ADAPTER: &str = "
@.module = internal global ptr null
declare void @.register_managed(ptr, ptr, ptr, ptr, i32, i64, i32, i32)
declare i8 @__cudaInitModule(ptr)
define internal void @__cudaRegisterManagedVar(ptr %module, ptr %slot, ptr, ptr %name, i64 %size, i32) {
  store ptr %module, ptr @.module
  call void @.register_managed(ptr %module, ptr %slot, ptr %name, ptr %name, i32 0, i64 %size, i32 0, i32 0)
  ret void
}
";

/// The object or its IR, and a header if the runtime has handles. `name` is an input's.
pub fn build(
    runtime: Runtime,
    images: &[Vec<u8>],
    entries: &[Entry],
    name: &str,
    options: &Options,
) -> Result<(Vec<u8>, Option<String>)> {
    let names = Names::new(options.prefix.as_deref(), name, entries)?;
    let (table, header) = match runtime {
        Runtime::OpenMp => (openmp::table(entries), None),
        _ => (table(runtime, &names), Some(header::write(runtime, &names))),
    };
    let context = Context::new();
    let text = format!("{ENTRY_TYPE}{table}\0");
    let module =
        Module::parse(&context, text.as_bytes(), "", None).map_err(|(failure, _)| failure)?;
    let entries = module.variable(".entries").expect("in the table");
    module.wrap(runtime, images, entries)?;
    if let Some(real) = module.function(".register_managed") {
        module.function("__cudaRegisterManagedVar").expect("the adapter").set_name(".adapter");
        real.set_name("__cudaRegisterManagedVar");
    }
    if let Some(image) = module.variable(".fatbin_image") {
        // HIP maps its code objects in place.
        image.set_alignment(if runtime == Runtime::Hip { 4096 } else { 8 });
    }
    module.verify()?;
    let bytes = match options.emit {
        Emit::HostIr => module.to_text().into(),
        _ => module.to_host_object()?,
    };
    Ok((bytes, header))
}

/// Defines `@symbol` as a C string, whatever bytes `text` has.
pub fn string(symbol: &str, text: &str) -> String {
    let escaped: String = text.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!("@{symbol} = private constant [{} x i8] c\"{escaped}\\00\"\n", text.len() + 1)
}

fn table(runtime: Runtime, names: &Names) -> String {
    const MANAGED: u32 = 1;
    const CONSTANT: u32 = 1 << 4;
    let consumer = if runtime == Runtime::Hip { 4 } else { 2 };
    let (mut ir, mut rows) = (String::new(), String::new());
    for (index, (entry, handle)) in names.handles.iter().enumerate() {
        ir += &string(&format!(".name{index}"), &entry.name);
        let (flags, size) = match entry.kind {
            EntryKind::Kernel => (0, 0),
            EntryKind::Variable(size) => (0, size),
            EntryKind::Constant(size) => (CONSTANT, size),
            EntryKind::Managed(size) => (MANAGED, size),
        };
        let (address, slot) = if flags == MANAGED {
            ir += &managed(runtime, handle, index, size);
            (format!("@.value{index}"), format!("@.slot{index}"))
        } else {
            // A handle is only an address that nothing else has.
            writeln!(ir, "@{handle} = constant i8 0").expect("a string can be written");
            (format!("@{handle}"), "null".into())
        };
        rows += &format!(
            "%entry {{ i64 0, i16 1, i16 {consumer}, i32 {flags}, ptr {address}, ptr @.name{index}, i64 {size}, i64 16, ptr {slot} }}, "
        );
    }
    let has_managed =
        names.handles.iter().any(|(entry, _)| matches!(entry.kind, EntryKind::Managed(_)));
    if has_managed && runtime == Runtime::Cuda {
        ir += MANAGED_ADAPTER;
    }
    // The wrapper's loop runs at least once, so an entry for no runtime ends the table.
    let count = names.handles.len() + 1;
    ir + &format!(
        "@.entries = internal constant [{count} x %entry] [{rows}%entry zeroinitializer]\n"
    )
}

/// The function that returns a managed variable's address, which the runtime puts in a slot.
fn managed(runtime: Runtime, function: &str, index: usize, size: u64) -> String {
    // libcudart fills the slot when it loads the module. HIP copies the first value from the host.
    let (size, load) = match runtime {
        Runtime::Cuda => {
            (1, "%module = load ptr, ptr @.module  call i8 @__cudaInitModule(ptr %module)")
        }
        _ => (size, ""),
    };
    format!(
        "@.value{index} = internal global [{size} x i8] zeroinitializer, align 16
         @.slot{index} = internal global ptr null
         define ptr @{function}() {{ {load}  %address = load ptr, ptr @.slot{index}  ret ptr %address }}\n"
    )
}
