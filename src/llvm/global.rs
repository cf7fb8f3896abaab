//! Symbols: functions with their blocks, and variables.

use llvm_sys::comdat::LLVMSetComdat;
use llvm_sys::core::*;
use llvm_sys::{LLVMBasicBlock, LLVMLinkage, LLVMValue, LLVMVisibility};

use super::convert::{ToC, walk};
use super::shim::*;
use super::{Call, Instruction, Type, Value};

mirror! {
    Linkage(LLVMLinkage) {
        External = LLVMExternalLinkage,
        AvailableExternally = LLVMAvailableExternallyLinkage,
        LinkOnceAny = LLVMLinkOnceAnyLinkage,
        LinkOnceOdr = LLVMLinkOnceODRLinkage,
        WeakAny = LLVMWeakAnyLinkage,
        WeakOdr = LLVMWeakODRLinkage,
        Appending = LLVMAppendingLinkage,
        Internal = LLVMInternalLinkage,
        Private = LLVMPrivateLinkage,
        ExternalWeak = LLVMExternalWeakLinkage,
        Common = LLVMCommonLinkage,
        _ => Other,
    }
}

handle! {
    /// A function, variable, alias or ifunc.
    Global(LLVMValue): Value
}

impl<'c> Global<'c> {
    methods! {
        fn linkage() -> Linkage = LLVMGetLinkage;
        fn is_declaration() -> bool = LLVMIsDeclaration;
        /// A function's type, or the type of what a variable holds.
        fn value_type() -> Type<'c> = LLVMGlobalGetValueType;
        /// Whether a linker may choose another definition with another meaning.
        fn is_interposable() -> bool = llptx_is_interposable;
        fn is_unused() -> bool = llptx_is_unused;
        /// Lists the symbol in `llvm.compiler.used`, so that no pass removes it.
        fn keep() = llptx_keep;
    }

    pub fn global(self) -> Global<'c> {
        self
    }

    pub fn is_link_once(self) -> bool {
        matches!(self.linkage(), Linkage::LinkOnceAny | Linkage::LinkOnceOdr)
    }

    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::Internal | Linkage::Private)
    }

    /// Also leaves any comdat and visibility, which PTX does not have.
    pub fn set_linkage(self, linkage: Linkage) {
        // SAFETY: every symbol has a visibility, and every object a comdat.
        unsafe {
            LLVMSetVisibility(self.to_c(), LLVMVisibility::LLVMDefaultVisibility);
            if !LLVMIsAGlobalObject(self.to_c()).is_null() {
                LLVMSetComdat(self.to_c(), std::ptr::null_mut());
            }
        }
        ffi!(LLVMSetLinkage(self, linkage))
    }

    pub fn space(self) -> u32 {
        self.ty().address_space().expect("a symbol is a pointer")
    }

    pub fn erase(self) {
        assert!(self.is_unused());
        ffi!(llptx_erase_symbol(self))
    }
}

handle!(Variable(LLVMValue): Global);

impl<'c> Variable<'c> {
    methods! {
        fn initializer() -> Option<Value<'c>> = LLVMGetInitializer;
        fn is_read_only() -> bool = LLVMIsGlobalConstant;
        fn set_read_only(read_only: bool) = LLVMSetGlobalConstant;
        fn is_thread_local() -> bool = LLVMIsThreadLocal;
        fn is_externally_initialized() -> bool = LLVMIsExternallyInitialized;
        fn set_externally_initialized(by_host: bool) = LLVMSetExternallyInitialized;
        fn set_alignment(bytes: u32) = LLVMSetAlignment;
        /// A new variable with this one's name and attributes, but not its initialiser or uses.
        fn retype(ty: Type<'c>, space: u32) -> Variable<'c> = llptx_retype_variable;
    }

    pub fn set_initializer(self, value: Value<'c>) {
        assert!(value.is_constant() && value.ty() == self.value_type());
        ffi!(LLVMSetInitializer(self, value))
    }

    /// Makes the variable a declaration.
    pub fn clear_initializer(self) {
        ffi!(LLVMSetInitializer(self, std::ptr::null_mut::<LLVMValue>()))
    }

    /// The alignment that the IR states, if it does.
    pub fn alignment(self) -> Option<u32> {
        Some(ffi!(LLVMGetAlignment(self))).filter(|&bytes| bytes != 0)
    }
}

handle!(Function(LLVMValue): Global);

impl<'c> Function<'c> {
    /// `ptx_kernel`
    pub const KERNEL_CONVENTION: u32 = 71;

    methods! {
        fn convention() -> u32 = LLVMGetFunctionCallConv;
        fn set_convention(convention: u32) = LLVMSetFunctionCallConv;
        fn entry() -> Option<Block<'c>> = LLVMGetFirstBasicBlock;
        fn instruction_count() -> u32 = llptx_instruction_count;
        fn is_address_taken() -> bool = llptx_is_address_taken;
        /// Whether inlining is possible at all; this reads the whole body.
        fn can_inline() -> bool = llptx_can_inline;
        fn duplicate() -> Function<'c> = llptx_clone_function;
        /// A new function with this one's name, body and uses, without attributes on its
        /// parameters. The body still uses the old parameters.
        fn retype(ty: Type<'c>) -> Function<'c> = llptx_retype_function;
        fn delete_body() = llptx_delete_body;
        fn remove_unreachable_blocks() = llptx_remove_unreachable_blocks;
    }

    pub fn is_kernel(self) -> bool {
        self.convention() == Self::KERNEL_CONVENTION
    }

    /// The name of a known intrinsic, without type suffixes.
    pub fn intrinsic(self) -> Option<&'static str> {
        let mut name = Bytes::new("");
        // SAFETY: the names are ASCII, in a static table.
        let name = unsafe {
            llptx_intrinsic_name(self.to_c(), &mut name);
            std::str::from_utf8_unchecked(name.get())
        };
        Some(name).filter(|name| !name.is_empty())
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'c>> {
        (0..ffi!(LLVMCountParams(self))).map(move |index: u32| ffi!(LLVMGetParam(self, index)))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        walk(self.entry(), Block::next)
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'c>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The calls in this function's body.
    pub fn calls(self) -> impl Iterator<Item = Call<'c>> {
        self.instructions().filter_map(|instruction| instruction.as_call())
    }

    /// The calls to this function, each once.
    pub fn call_sites(self) -> Vec<Call<'c>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let calls = self.users().filter_map(Value::as_call);
        calls.filter(|call| call.callee() == self.value() && seen.insert(*call)).collect()
    }

    pub fn has_personality(self) -> bool {
        ffi!(LLVMHasPersonalityFn(self))
    }

    /// Whether raw bytes are to be placed before or at the start of the code.
    pub fn has_raw_code(self) -> bool {
        ffi!(LLVMHasPrefixData(self)) || ffi!(LLVMHasPrologueData(self))
    }

    pub fn clear_collector(self) {
        ffi!(LLVMSetGC(self, std::ptr::null::<std::ffi::c_char>()))
    }

    pub fn clear_personality(self) {
        ffi!(LLVMSetPersonalityFn(self, std::ptr::null_mut::<LLVMValue>()))
    }

    /// Runs a function without parameters, and returns false where that takes a GPU. With
    /// `commit`, what it stores become the variables' initial values.
    pub fn evaluate(self, commit: bool) -> bool {
        !self.is_declaration()
            && self.parameters().count() == 0
            && ffi!(llptx_evaluate(self, commit))
    }
}

handle!(Block(LLVMBasicBlock));

impl<'c> Block<'c> {
    methods! {
        fn function() -> Function<'c> = LLVMGetBasicBlockParent;
        fn next() -> Option<Block<'c>> = LLVMGetNextBasicBlock;
        fn move_after(earlier: Block<'c>) = LLVMMoveBasicBlockAfter;
        fn first() -> Option<Instruction<'c>> = LLVMGetFirstInstruction;
        fn terminator() -> Instruction<'c> = LLVMGetBasicBlockTerminator;
        fn is_address_taken() -> bool = llptx_is_block_address_taken;
        /// Replaces `blockaddress` of this block by a constant pointer.
        fn replace_address(replacement: Value<'c>) = llptx_replace_block_address;
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'c>> {
        walk(self.first(), Instruction::next)
    }

    pub fn phis(self) -> impl Iterator<Item = Instruction<'c>> {
        self.instructions().take_while(|at| at.opcode() == super::Opcode::Phi)
    }

    /// A new, empty block before this one.
    pub fn insert_before(self) -> Block<'c> {
        ffi!(LLVMInsertBasicBlockInContext(self.function().ty().types(), self, c""))
    }
}
