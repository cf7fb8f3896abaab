//! The functions of `cpp-shim/`, and the types that they share with Rust.

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;

use llvm_sys::prelude::*;

use super::Span;
use super::convert::ToC;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    data: *const u8,
    size: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        Self { data: bytes.as_ptr(), size: bytes.len(), lifetime: PhantomData }
    }

    pub fn get(self) -> &'a [u8] {
        // SAFETY: Rust and the shim both make these from live strings; an empty one may be null.
        if self.size == 0 {
            &[]
        } else {
            unsafe { std::slice::from_raw_parts(self.data, self.size) }
        }
    }
}

impl<'a> ToC<Bytes<'a>> for &'a str {
    fn to_c(self) -> Bytes<'a> {
        Bytes::new(self)
    }
}

/// A function and the state that the shim passes back to it.
#[repr(C)]
pub struct Callback<F> {
    pub state: *mut c_void,
    pub function: F,
}

pub type Sink = Callback<unsafe extern "C" fn(*mut c_void, Bytes)>;
pub type SpanSink = Callback<unsafe extern "C" fn(*mut c_void, LLVMValueRef, Span)>;
pub type PassFilter = Callback<unsafe extern "C" fn(*mut c_void, Bytes) -> bool>;

/// Runs `call` with a sink that hands each write to `receive`.
pub fn with_sink<F: FnMut(&[u8]), R>(mut receive: F, call: impl FnOnce(&Sink) -> R) -> R {
    unsafe extern "C" fn write<F: FnMut(&[u8])>(state: *mut c_void, bytes: Bytes) {
        // SAFETY: `state` is `receive`, which outlives `call`.
        unsafe { (*state.cast::<F>())(bytes.get()) }
    }
    call(&Sink { state: (&raw mut receive).cast(), function: write::<F> })
}

/// Runs `call`, and returns what it wrote to its sink as well.
pub fn collect<R>(call: impl FnOnce(&Sink) -> R) -> (Vec<u8>, R) {
    let mut written = Vec::new();
    let result = with_sink(|bytes| written.extend_from_slice(bytes), call);
    (written, result)
}

#[repr(i32)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(dead_code, reason = "the shim makes the values")]
pub enum Status {
    Done,
    Failed,
    Fatal,
}

/// An object that only the shim looks into.
pub type Opaque = *mut c_void;

unsafe extern "C" {
    pub fn llptx_catch_fatal_errors();

    pub fn llptx_parse_text(
        module: LLVMModuleRef,
        text: Bytes,
        layout: Bytes,
        spans: Option<&SpanSink>,
        error_span: &mut Span,
        error: &Sink,
    ) -> Status;
    pub fn llptx_open_bitcode(
        context: LLVMContextRef,
        bitcode: Bytes,
        layout: Bytes,
        module: &mut LLVMModuleRef,
        error: &Sink,
    ) -> Status;
    pub fn llptx_load_all(module: LLVMModuleRef, error: &Sink) -> Status;
    pub fn llptx_load_function(function: LLVMValueRef, error: &Sink) -> Status;
    pub fn llptx_bitcode_producer(bitcode: Bytes, producer: &Sink);
    pub fn llptx_verify(module: LLVMModuleRef, broken_debug: &mut bool, error: &Sink) -> Status;
    pub fn llptx_write_bitcode(module: LLVMModuleRef, bitcode: &Sink);
    pub fn llptx_forget_annotations(module: LLVMModuleRef);

    pub fn llptx_linker_new(destination: LLVMModuleRef) -> Opaque;
    pub fn llptx_linker_free(linker: Opaque);
    pub fn llptx_link(
        linker: Opaque,
        source: LLVMModuleRef,
        only_needed: bool,
        linked: &Sink,
        error: &Sink,
    ) -> Status;
    pub fn llptx_extract(
        source: LLVMModuleRef,
        symbols: *mut LLVMValueRef,
        defined: *const bool,
        count: usize,
    ) -> LLVMModuleRef;

    pub fn llptx_optimizer_new(machine: Opaque, alias_analyses: Bytes) -> Opaque;
    pub fn llptx_optimizer_free(optimizer: Opaque);
    pub fn llptx_run_on_module(
        optimizer: Opaque,
        passes: Bytes,
        module: LLVMModuleRef,
        error: &Sink,
    ) -> Status;
    pub fn llptx_run_on_function(
        optimizer: Opaque,
        passes: Bytes,
        function: LLVMValueRef,
        error: &Sink,
    ) -> Status;
    pub fn llptx_forget_analyses(optimizer: Opaque);

    pub fn llptx_machine_new(
        triple: Bytes,
        cpu: Bytes,
        features: Bytes,
        layout: Bytes,
        level: i32,
        fuse_multiply_add: bool,
        machine: &mut Opaque,
        error: &Sink,
    ) -> Status;
    pub fn llptx_machine_free(machine: Opaque);
    pub fn llptx_code_generator_new(machine: Opaque, filter: &PassFilter) -> Opaque;
    pub fn llptx_code_generator_free(generator: Opaque);
    pub fn llptx_generate(
        generator: Opaque,
        module: LLVMModuleRef,
        ptx: &Sink,
        error: &Sink,
    ) -> Status;

    pub fn llptx_intrinsic_name(function: LLVMValueRef, name: &mut Bytes);
    pub fn llptx_underlying_object(pointer: LLVMValueRef) -> LLVMValueRef;
    pub fn llptx_constant_string(pointer: LLVMValueRef, text: &mut Bytes) -> bool;
    pub fn llptx_constant_bits(constant: LLVMValueRef, bytes: &Sink);
    pub fn llptx_constant_offset(gep: LLVMValueRef, module: LLVMModuleRef, sum: &mut i64) -> bool;
    pub fn llptx_find_symbol(module: LLVMModuleRef, name: Bytes) -> LLVMValueRef;
    pub fn llptx_integer_flag(module: LLVMModuleRef, name: Bytes) -> i64;
    pub fn llptx_is_valid_layout(layout: Bytes) -> bool;
    pub fn llptx_is_interposable(symbol: LLVMValueRef) -> bool;
    pub fn llptx_is_address_taken(function: LLVMValueRef) -> bool;
    pub fn llptx_is_block_address_taken(block: LLVMBasicBlockRef) -> bool;
    pub fn llptx_instruction_count(function: LLVMValueRef) -> u32;
    pub fn llptx_sync_scope(atomic: LLVMValueRef, name: &mut Bytes);
    pub fn llptx_demangle(name: Bytes, readable: &Sink);

    pub fn llptx_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn llptx_can_inline(callee: LLVMValueRef) -> bool;
    pub fn llptx_inline(call: LLVMValueRef, mark_lifetimes: bool) -> bool;
    pub fn llptx_clone_function(function: LLVMValueRef) -> LLVMValueRef;
    pub fn llptx_retype_function(old: LLVMValueRef, ty: LLVMTypeRef) -> LLVMValueRef;
    pub fn llptx_retype_variable(old: LLVMValueRef, ty: LLVMTypeRef, space: u32) -> LLVMValueRef;
    pub fn llptx_erase_symbol(symbol: LLVMValueRef);
    pub fn llptx_is_unused(symbol: LLVMValueRef) -> bool;
    pub fn llptx_set_fast_math(instruction: LLVMValueRef, flags: u32);
    pub fn llptx_delete_body(function: LLVMValueRef);
    pub fn llptx_invoke_to_call(invoke: LLVMValueRef);
    pub fn llptx_remove_unreachable_blocks(function: LLVMValueRef);
    pub fn llptx_replace_block_address(block: LLVMBasicBlockRef, by: LLVMValueRef);
    pub fn llptx_set_loop_hint(branch: LLVMValueRef, hint: Bytes);
    pub fn llptx_evaluate(function: LLVMValueRef, commit: bool) -> bool;
    pub fn llptx_keep(symbol: LLVMValueRef);

    pub fn llptx_has_debug_info(module: LLVMModuleRef) -> bool;
    pub fn llptx_has_full_debug_info(module: LLVMModuleRef) -> bool;
    pub fn llptx_keep_only_lines(module: LLVMModuleRef);
    pub fn llptx_number_instructions(module: LLVMModuleRef, line: u32);
    pub fn llptx_inlined_line(instruction: LLVMValueRef, depth: u32) -> u32;

    /// llvm-sys declares the size as a value, where LLVM takes a pointer.
    #[link_name = "LLVMGetRawDataValues"]
    pub fn raw_data_values(constant: LLVMValueRef, size: &mut usize) -> *const c_char;
}
