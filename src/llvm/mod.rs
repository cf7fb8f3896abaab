//! Wrappers over llvm-sys and the shim: the only `unsafe` code of the compiler.
//!
//! Owners ([`Context`], [`Module`], [`Builder`], [`Machine`]) free what they hold. Handles
//! ([`Value`], [`Type`] and their kinds) are copies that cannot outlive their context, and a
//! handle's Rust type proves its LLVM class. As in LLVM itself, a handle to something that was
//! erased must not be used again.

#![allow(unsafe_code)]

#[macro_use]
mod convert;
mod attribute;
mod builder;
mod context;
mod global;
mod host;
mod instruction;
mod linker;
pub mod loader;
mod loops;
mod machine;
mod metadata;
mod module;
mod shim;
pub mod signals;
mod types;
mod value;

// For `cpp-shim/allocator.cpp`.
use libmimalloc_sys as _;

pub use attribute::{Attributes, Slot};
pub use builder::Builder;
pub use context::{Context, Failure, demangle};
pub use global::{Block, Function, Global, Linkage, Variable};
pub use host::offload_binary;
pub use instruction::{Call, FastMath, Instruction, Opcode, Ordering, Predicate, RmwOp};
pub use linker::Linker;
pub use loops::Loop;
pub use machine::{CodeGenerator, Machine, MachineSpec};
pub use module::{Layout, Module, Span, bitcode_producer};
pub use types::{Type, TypeKind, Types};
pub use value::{Value, ValueKind};
