//! Values of any kind, constants among them.

use std::borrow::Cow;
use std::fmt;

use llvm_sys::core::*;
use llvm_sys::{LLVMUse, LLVMValue, LLVMValueKind};

use super::convert::{Message, ToC, borrowed, walk};
use super::shim::{self, Bytes, llptx_underlying_object, raw_data_values};
use super::{Call, Function, Global, Instruction, Module, Opcode, Type, Variable};

mirror! {
    ValueKind(LLVMValueKind) {
        Argument = LLVMArgumentValueKind,
        Function = LLVMFunctionValueKind,
        Alias = LLVMGlobalAliasValueKind,
        IFunc = LLVMGlobalIFuncValueKind,
        Variable = LLVMGlobalVariableValueKind,
        Expression = LLVMConstantExprValueKind,
        Array = LLVMConstantArrayValueKind,
        Struct = LLVMConstantStructValueKind,
        Vector = LLVMConstantVectorValueKind,
        Undef = LLVMUndefValueValueKind,
        Poison = LLVMPoisonValueKind,
        Zero = LLVMConstantAggregateZeroValueKind,
        Null = LLVMConstantPointerNullValueKind,
        DataArray = LLVMConstantDataArrayValueKind,
        DataVector = LLVMConstantDataVectorValueKind,
        Int = LLVMConstantIntValueKind,
        Real = LLVMConstantFPValueKind,
        InlineAsm = LLVMInlineAsmValueKind,
        Instruction = LLVMInstructionValueKind,
        _ => Other,
    }
}

handle!(Use(LLVMUse));
handle!(Value(LLVMValue));

impl<'c> Value<'c> {
    methods! {
        fn ty() -> Type<'c> = LLVMTypeOf;
        fn is_constant() -> bool = LLVMIsConstant;
        /// Whether this is a constant whose bits are all zero.
        fn is_zero() -> bool = LLVMIsNull;
        /// Whether this is `undef` or `poison`.
        fn is_undefined() -> bool = LLVMIsUndef;
        fn as_instruction() -> Option<Instruction<'c>> = LLVMIsAInstruction;
        fn as_call() -> Option<Call<'c>> = LLVMIsACallInst;
        fn as_global() -> Option<Global<'c>> = LLVMIsAGlobalValue;
        fn as_function() -> Option<Function<'c>> = LLVMIsAFunction;
        fn as_variable() -> Option<Variable<'c>> = LLVMIsAGlobalVariable;
        /// The allocation, symbol or argument that a pointer is based on, as far as can be seen.
        fn underlying_object() -> Value<'c> = llptx_underlying_object;
        fn kind() -> ValueKind = LLVMGetValueKind;
    }

    /// Forgets which kind of value a handle is.
    pub fn value(self) -> Value<'c> {
        self
    }

    pub fn name_bytes(self) -> &'c [u8] {
        // SAFETY: the name lives until the value is renamed or erased.
        unsafe { borrowed(|size| LLVMGetValueName2(self.to_c(), size)) }
    }

    pub fn name(self) -> Cow<'c, str> {
        String::from_utf8_lossy(self.name_bytes())
    }

    /// LLVM adds a suffix to a name that is taken.
    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2(self, name.as_bytes(), name.len()))
    }

    pub fn replace_uses(self, replacement: Value<'c>) {
        assert!(self.ty() == replacement.ty());
        ffi!(LLVMReplaceAllUsesWith(self, replacement))
    }

    /// One entry for each use. Plain constants do not track theirs.
    pub fn users(self) -> impl Iterator<Item = Value<'c>> {
        let first: Option<Use> = ffi!(LLVMGetFirstUse(self));
        walk(first, |used| ffi!(LLVMGetNextUse(used))).map(|used| ffi!(LLVMGetUser(used)))
    }

    pub fn is_used(self) -> bool {
        self.users().next().is_some()
    }

    pub fn operand_count(self) -> u32 {
        let user: Option<Value> = ffi!(LLVMIsAUser(self));
        user.map_or(0, |user| ffi!(LLVMGetNumOperands(user)))
    }

    pub fn operand(self, index: u32) -> Value<'c> {
        assert!(index < self.operand_count());
        ffi!(LLVMGetOperand(self, index))
    }

    pub fn operands(self) -> impl Iterator<Item = Value<'c>> {
        (0..self.operand_count()).map(move |index| ffi!(LLVMGetOperand(self, index)))
    }

    /// The function that this is a parameter of.
    pub fn parameter_of(self) -> Option<Function<'c>> {
        (self.kind() == ValueKind::Argument).then(|| ffi!(LLVMGetParamParent(self)))
    }

    /// The opcode of a constant expression.
    pub fn expression(self) -> Option<Opcode> {
        (self.kind() == ValueKind::Expression).then(|| ffi!(LLVMGetConstOpcode(self)))
    }

    /// An integer constant of up to 64 bits, sign-extended.
    pub fn as_int(self) -> Option<i64> {
        (self.kind() == ValueKind::Int && self.ty().int_bits()? <= 64)
            .then(|| ffi!(LLVMConstIntGetSExtValue(self)))
    }

    /// The little-endian bytes of a scalar constant, or of an array or vector of plain numbers.
    pub fn data(self) -> Option<Cow<'c, [u8]>> {
        // SAFETY: each call gets the class that it expects, and constants live with the context.
        match self.kind() {
            ValueKind::Int | ValueKind::Real if self.ty().bits().is_some() => Some(Cow::Owned(
                shim::collect(|sink| unsafe { shim::llptx_constant_bits(self.to_c(), sink) }).0,
            )),
            ValueKind::DataArray | ValueKind::DataVector => {
                Some(Cow::Borrowed(unsafe { borrowed(|size| raw_data_values(self.to_c(), size)) }))
            }
            _ => None,
        }
    }

    /// A field, element or lane of a constant.
    pub fn member(self, index: u32) -> Option<Value<'c>> {
        if self.is_constant() { ffi!(LLVMGetAggregateElement(self, index)) } else { None }
    }

    /// The C string that a pointer is known to point to.
    pub fn pointee_string(self) -> Option<&'c [u8]> {
        let mut text = Bytes::new("");
        // SAFETY: the bytes belong to a constant of the context.
        unsafe { shim::llptx_constant_string(self.to_c(), &mut text) }.then(|| text.get())
    }

    /// The bytes that a constant `getelementptr` adds.
    pub fn constant_offset(self, module: &Module<'c>) -> Option<i64> {
        let mut offset = 0;
        // SAFETY: the value is a `getelementptr`.
        (self.expression() == Some(Opcode::GetElementPtr)
            && unsafe { shim::llptx_constant_offset(self.to_c(), module.raw, &mut offset) })
        .then_some(offset)
    }

    /// A constant pointer in another address space, or a constant integer as a pointer.
    pub fn constant_pointer(self, ty: Type<'c>) -> Value<'c> {
        assert!(self.is_constant() && ty.address_space().is_some());
        match self.ty().int_bits() {
            Some(_) => ffi!(LLVMConstIntToPtr(self, ty)),
            None => ffi!(LLVMConstPointerCast(self, ty)),
        }
    }

    /// The text and constraints of inline assembly.
    pub fn as_inline_asm(self) -> Option<(&'c [u8], &'c [u8])> {
        // SAFETY: the value is inline assembly, which lives with the context.
        (self.kind() == ValueKind::InlineAsm).then(|| unsafe {
            (
                borrowed(|size| LLVMGetInlineAsmAsmString(self.to_c(), size)),
                borrowed(|size| LLVMGetInlineAsmConstraintString(self.to_c(), size)),
            )
        })
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Message(text) = ffi!(LLVMPrintValueToString(*self));
        out.write_str(text.trim_start())
    }
}
