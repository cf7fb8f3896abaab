//! Modules: reading, writing, their symbols and their data layout.

use std::ffi::{CStr, CString, c_void};

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMGetModuleDebugMetadataVersion, LLVMStripModuleDebugInfo};
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use super::convert::{FromC, Message, ToC, borrowed, walk};
use super::shim::*;
use super::{Context, Failure, Function, Global, Instruction, Type, Types, Value, Variable};

/// A stretch of IR text. Lines and columns count from 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

pub struct Module<'c> {
    pub(super) raw: LLVMModuleRef,
    pub context: &'c Context,
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        if !self.context.is_poisoned() {
            let () = ffi!(llptx_forget_annotations(self.raw));
            ffi!(LLVMDisposeModule(self.raw))
        }
    }
}

type Spans<'c> = Vec<(Instruction<'c>, Span)>;

unsafe extern "C" fn add_span(spans: *mut c_void, instruction: LLVMValueRef, span: Span) {
    // SAFETY: `spans` is the list that `parse` passed.
    unsafe { (*spans.cast::<Spans>()).push((Instruction::from_c(instruction), span)) }
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("no NUL")
}

impl<'c> Module<'c> {
    pub fn new(context: &'c Context) -> Self {
        // SAFETY: the module borrows its context.
        Self {
            raw: unsafe { LLVMModuleCreateWithNameInContext(c"".as_ptr(), context.raw) },
            context,
        }
    }

    /// Parses text whose last byte is NUL. `layout` serves if it states none. With `spans`, the
    /// place of each instruction is recorded.
    pub fn parse(
        context: &'c Context,
        text: &[u8],
        layout: &str,
        spans: Option<&mut Spans<'c>>,
    ) -> Result<Self, (Failure, Span)> {
        let text = text.strip_suffix(b"\0").expect("a final NUL");
        let module = Self::new(context);
        let sink = spans
            .map(|spans| SpanSink { state: std::ptr::from_mut(spans).cast(), function: add_span });
        let mut at = Span::default();
        // SAFETY: a NUL follows the text, and all arguments outlive the call.
        let parsed = context.checked(|error| unsafe {
            llptx_parse_text(
                module.raw,
                Bytes::new(text),
                layout.to_c(),
                sink.as_ref(),
                &mut at,
                error,
            )
        });
        parsed.map(|()| module).map_err(|failure| (failure, at))
    }

    /// Opens bitcode, and reads a function's body only when it is loaded or linked.
    pub fn open(context: &'c Context, bitcode: &'c [u8], layout: &str) -> Result<Self, Failure> {
        let mut raw = std::ptr::null_mut();
        // SAFETY: the bitcode outlives the module.
        context.checked(|error| unsafe {
            llptx_open_bitcode(context.raw, Bytes::new(bitcode), layout.to_c(), &mut raw, error)
        })?;
        Ok(Self { raw, context })
    }

    pub fn load_all(&self) -> Result<(), Failure> {
        // SAFETY: the module is alive.
        self.context.checked(|error| unsafe { llptx_load_all(self.raw, error) })
    }

    pub fn load(&self, function: Function<'c>) -> Result<(), Failure> {
        // SAFETY: the function is alive.
        self.context.checked(|error| unsafe { llptx_load_function(function.to_c(), error) })
    }

    /// Returns whether the debug information is valid too.
    pub fn verify(&self) -> Result<bool, Failure> {
        let mut broken = false;
        // SAFETY: the module is alive.
        self.context.checked(|error| unsafe { llptx_verify(self.raw, &mut broken, error) })?;
        Ok(!broken)
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        // SAFETY: the module is alive.
        collect(|sink| unsafe { llptx_write_bitcode(self.raw, sink) }).0
    }

    pub fn to_text(&self) -> String {
        let Message(text) = ffi!(LLVMPrintModuleToString(self.raw));
        text
    }

    /// A module with copies of functions and variables, which must include all that those with
    /// `true` refer to. Those with `false` become declarations.
    pub fn extract(&self, symbols: &[(Global<'c>, bool)]) -> Module<'c> {
        let (symbols, defined): (Vec<_>, Vec<_>) = symbols.iter().copied().unzip();
        assert!(symbols.iter().all(|s| s.as_function().is_some() || s.as_variable().is_some()));
        // SAFETY: the arrays have the same length, and hold functions and variables.
        let raw =
            unsafe { llptx_extract(self.raw, symbols[..].to_c(), defined.as_ptr(), defined.len()) };
        Module { raw, context: self.context }
    }

    pub fn types(&self) -> Types<'c> {
        self.context.types()
    }

    pub fn triple(&self) -> String {
        // SAFETY: the module owns a C string.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.raw)) }.to_string_lossy().into_owned()
    }

    pub fn layout_text(&self) -> String {
        // SAFETY: the module owns a C string.
        unsafe { CStr::from_ptr(LLVMGetDataLayoutStr(self.raw)) }.to_string_lossy().into_owned()
    }

    pub fn set_target(&self, triple: &str, layout: &str) {
        let () = ffi!(LLVMSetTarget(self.raw, &*c_string(triple)));
        if self.layout_text() != layout {
            assert!(is_valid_layout(layout));
            ffi!(LLVMSetDataLayout(self.raw, &*c_string(layout)))
        }
    }

    pub fn layout(&self) -> Layout<'_> {
        ffi!(LLVMGetModuleDataLayout(self.raw))
    }

    /// The text of `module asm`.
    pub fn assembly(&self) -> &[u8] {
        // SAFETY: the module owns the text.
        unsafe { borrowed(|size| LLVMGetModuleInlineAsm(self.raw, size)) }
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        walk(ffi!(LLVMGetFirstFunction(self.raw)), |item: Function| ffi!(LLVMGetNextFunction(item)))
    }

    pub fn definitions(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn kernels(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        self.definitions().filter(|function| function.is_kernel())
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable<'c>> + use<'c> {
        walk(ffi!(LLVMGetFirstGlobal(self.raw)), |item: Variable| ffi!(LLVMGetNextGlobal(item)))
    }

    /// Aliases, then ifuncs. Operand 0 of each is its target or resolver.
    pub fn aliases(&self) -> impl Iterator<Item = Global<'c>> + use<'c> {
        let (alias, ifunc) =
            (ffi!(LLVMGetFirstGlobalAlias(self.raw)), ffi!(LLVMGetFirstGlobalIFunc(self.raw)));
        walk(alias, |item: Global| ffi!(LLVMGetNextGlobalAlias(item)))
            .chain(walk(ifunc, |item: Global| ffi!(LLVMGetNextGlobalIFunc(item))))
    }

    pub fn symbols(&self) -> impl Iterator<Item = Global<'c>> + use<'c> {
        let variables = self.variables().map(|variable| variable.global());
        variables.chain(self.functions().map(|function| function.global())).chain(self.aliases())
    }

    pub fn symbol(&self, name: impl AsRef<[u8]>) -> Option<Global<'c>> {
        // SAFETY: the name outlives the call, and the result is a symbol or null.
        unsafe { FromC::from_c(llptx_find_symbol(self.raw, Bytes::new(&name))) }
    }

    pub fn function(&self, name: &str) -> Option<Function<'c>> {
        self.symbol(name)?.as_function()
    }

    pub fn variable(&self, name: &str) -> Option<Variable<'c>> {
        self.symbol(name)?.as_variable()
    }

    pub fn add_function(&self, name: &str, ty: Type<'c>) -> Function<'c> {
        assert!(ty.is(super::TypeKind::Function));
        ffi!(LLVMAddFunction(self.raw, &*c_string(name), ty))
    }

    pub fn add_variable(&self, name: &str, value: Value<'c>, space: u32) -> Variable<'c> {
        let variable: Variable =
            ffi!(LLVMAddGlobalInAddressSpace(self.raw, value.ty(), &*c_string(name), space));
        variable.set_initializer(value);
        variable
    }

    /// The entries of named metadata, each as its list of operands.
    pub fn named_metadata(&self, name: &CStr) -> Vec<Vec<Option<Value<'c>>>> {
        // SAFETY: each list is as long as LLVM says, and `Option<Value>` is a nullable pointer.
        unsafe {
            let count = LLVMGetNamedMetadataNumOperands(self.raw, name.as_ptr());
            let mut nodes = vec![std::ptr::null_mut(); count as usize];
            LLVMGetNamedMetadataOperands(self.raw, name.as_ptr(), nodes.as_mut_ptr());
            let operands = |node| {
                let mut operands = vec![None; LLVMGetMDNodeNumOperands(node) as usize];
                LLVMGetMDNodeOperands(node, operands.as_mut_ptr().cast());
                operands
            };
            nodes.into_iter().map(operands).collect()
        }
    }

    pub fn has_debug_info(&self) -> bool {
        ffi!(llptx_has_debug_info(self.raw))
    }

    pub fn has_full_debug_info(&self) -> bool {
        ffi!(llptx_has_full_debug_info(self.raw))
    }

    /// The value of a module flag; 0 where there is none.
    pub fn integer_flag(&self, name: &str) -> i64 {
        ffi!(llptx_integer_flag(self.raw, name))
    }

    pub fn debug_version(&self) -> u32 {
        ffi!(LLVMGetModuleDebugMetadataVersion(self.raw))
    }

    pub fn strip_debug_info(&self) {
        let _: bool = ffi!(LLVMStripModuleDebugInfo(self.raw));
    }

    pub fn keep_only_lines(&self) {
        ffi!(llptx_keep_only_lines(self.raw))
    }

    /// Replaces the debug information by lines that count, from `first` on, each defined function
    /// and then its instructions.
    pub fn number_instructions(&self, first: u32) {
        ffi!(llptx_number_instructions(self.raw, first))
    }
}

impl<'c> Value<'c> {
    /// The text of a metadata string.
    pub fn as_metadata_string(self) -> Option<&'c [u8]> {
        let mut length = 0;
        // SAFETY: LLVM answers null for any other value, and the context owns the text.
        unsafe {
            let text = LLVMGetMDString(self.to_c(), &mut length);
            (!text.is_null()).then(|| std::slice::from_raw_parts(text.cast(), length as usize))
        }
    }
}

handle! {
    /// Sizes, alignments and offsets, in bytes unless they say bits. Types must be sized.
    Layout(LLVMOpaqueTargetData)
}

impl Layout<'_> {
    methods! {
        fn bits(ty: Type) -> u64 = LLVMSizeOfTypeInBits;
        /// What a store writes.
        fn store_size(ty: Type) -> u64 = LLVMStoreSizeOfType;
        /// The distance between elements of an array.
        fn size(ty: Type) -> u64 = LLVMABISizeOfType;
        fn alignment(ty: Type) -> u32 = LLVMABIAlignmentOfType;
        fn variable_alignment(variable: Variable) -> u32 = LLVMPreferredAlignmentOfGlobal;
        fn pointer_size(space: u32) -> u32 = LLVMPointerSizeForAS;
    }

    /// Where a struct's field or an array's element starts.
    pub fn member_offset(self, aggregate: Type, index: u64) -> u64 {
        let member = aggregate.member(index);
        match aggregate.kind() {
            super::TypeKind::Struct => ffi!(LLVMOffsetOfElement(self, aggregate, index as u32)),
            _ => index * self.size(member),
        }
    }
}

fn is_valid_layout(layout: &str) -> bool {
    ffi!(llptx_is_valid_layout(layout))
}

/// The name and version of the program that wrote this bitcode, if it says.
pub fn bitcode_producer(bitcode: &[u8]) -> String {
    // SAFETY: both arguments outlive the call.
    let (name, ()) = collect(|sink| unsafe { llptx_bitcode_producer(Bytes::new(bitcode), sink) });
    String::from_utf8_lossy(&name).into_owned()
}
