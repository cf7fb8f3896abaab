//! Types, and the constants that they make.

use std::fmt;

use llvm_sys::core::*;
use llvm_sys::{LLVMContext, LLVMType, LLVMTypeKind};

use super::Value;
use super::convert::Message;

handle! {
    /// Makes types in a context.
    Types(LLVMContext)
}

impl<'c> Types<'c> {
    methods! {
        fn void() -> Type<'c> = LLVMVoidTypeInContext;
        fn int(bits: u32) -> Type<'c> = LLVMIntTypeInContext;
        fn float() -> Type<'c> = LLVMFloatTypeInContext;
        fn double() -> Type<'c> = LLVMDoubleTypeInContext;
        fn pointer(space: u32) -> Type<'c> = LLVMPointerTypeInContext;
    }

    pub fn structure(self, fields: &[Type<'c>]) -> Type<'c> {
        ffi!(LLVMStructTypeInContext(self, fields, fields.len() as u32, false))
    }

    /// A byte array that holds `bytes`.
    pub fn string(self, bytes: &[u8]) -> Value<'c> {
        ffi!(LLVMConstStringInContext2(self, bytes, bytes.len(), true))
    }
}

mirror! {
    TypeKind(LLVMTypeKind) {
        Void = LLVMVoidTypeKind,
        Half = LLVMHalfTypeKind,
        BFloat = LLVMBFloatTypeKind,
        Float = LLVMFloatTypeKind,
        Double = LLVMDoubleTypeKind,
        Fp128 = LLVMFP128TypeKind,
        X86Fp80 = LLVMX86_FP80TypeKind,
        PpcFp128 = LLVMPPC_FP128TypeKind,
        Int = LLVMIntegerTypeKind,
        Pointer = LLVMPointerTypeKind,
        Vector = LLVMVectorTypeKind,
        ScalableVector = LLVMScalableVectorTypeKind,
        Array = LLVMArrayTypeKind,
        Struct = LLVMStructTypeKind,
        Function = LLVMFunctionTypeKind,
        X86Amx = LLVMX86_AMXTypeKind,
        TargetExt = LLVMTargetExtTypeKind,
        _ => Other,
    }
}

handle!(Type(LLVMType));

impl<'c> Type<'c> {
    methods! {
        fn kind() -> TypeKind = LLVMGetTypeKind;
        fn types() -> Types<'c> = LLVMGetTypeContext;
        fn is_sized() -> bool = LLVMTypeIsSized;
        fn array(length: u64) -> Type<'c> = LLVMArrayType2;
        fn vector(lanes: u32) -> Type<'c> = LLVMVectorType;
        fn zero() -> Value<'c> = LLVMConstNull;
        fn undef() -> Value<'c> = LLVMGetUndef;
        fn poison() -> Value<'c> = LLVMGetPoison;
    }

    pub fn is(self, kind: TypeKind) -> bool {
        self.kind() == kind
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array | TypeKind::Struct)
    }

    pub fn is_float(self) -> bool {
        self.bits().is_some() && !self.is(TypeKind::Int)
    }

    /// The width of an integer or floating-point type.
    pub fn bits(self) -> Option<u32> {
        Some(match self.kind() {
            TypeKind::Int => ffi!(LLVMGetIntTypeWidth(self)),
            TypeKind::Half | TypeKind::BFloat => 16,
            TypeKind::Float => 32,
            TypeKind::Double => 64,
            TypeKind::X86Fp80 => 80,
            TypeKind::Fp128 | TypeKind::PpcFp128 => 128,
            _ => return None,
        })
    }

    pub fn int_bits(self) -> Option<u32> {
        self.is(TypeKind::Int).then(|| ffi!(LLVMGetIntTypeWidth(self)))
    }

    pub fn address_space(self) -> Option<u32> {
        self.is(TypeKind::Pointer).then(|| ffi!(LLVMGetPointerAddressSpace(self)))
    }

    pub fn lanes(self) -> Option<u32> {
        self.is(TypeKind::Vector).then(|| ffi!(LLVMGetVectorSize(self)))
    }

    /// A vector's lane type; any other type itself.
    pub fn scalar(self) -> Type<'c> {
        if self.is(TypeKind::Vector) { ffi!(LLVMGetElementType(self)) } else { self }
    }

    /// `scalar`, in a vector if this type is one.
    pub fn with_scalar(self, scalar: Type<'c>) -> Type<'c> {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    /// How many fields, elements or lanes there are; 0 for other types.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Array => ffi!(LLVMGetArrayLength2(self)),
            TypeKind::Struct => u32::into(ffi!(LLVMCountStructElementTypes(self))),
            _ => self.lanes().unwrap_or(0).into(),
        }
    }

    pub fn member(self, index: u64) -> Type<'c> {
        if self.is(TypeKind::Struct) {
            assert!(index < self.member_count());
            return ffi!(LLVMStructGetTypeAtIndex(self, index as u32));
        }
        assert!(matches!(self.kind(), TypeKind::Array | TypeKind::Vector));
        ffi!(LLVMGetElementType(self))
    }

    /// Whether `test` holds for this type or for any inside it.
    pub fn contains(self, test: &impl Fn(Type<'c>) -> bool) -> bool {
        test(self)
            || match self.kind() {
                TypeKind::Array | TypeKind::Vector => self.member(0).contains(test),
                TypeKind::Struct => (0..self.member_count()).any(|i| self.member(i).contains(test)),
                _ => false,
            }
    }

    /// The type of functions that return this type.
    pub fn function(self, parameters: &[Type<'c>], variadic: bool) -> Type<'c> {
        ffi!(LLVMFunctionType(self, parameters, parameters.len() as u32, variadic))
    }

    pub fn result(self) -> Type<'c> {
        assert!(self.is(TypeKind::Function));
        ffi!(LLVMGetReturnType(self))
    }

    pub fn is_variadic(self) -> bool {
        self.is(TypeKind::Function) && ffi!(LLVMIsFunctionVarArg(self))
    }

    pub fn parameters(self) -> Vec<Type<'c>> {
        assert!(self.is(TypeKind::Function));
        let count: u32 = ffi!(LLVMCountParamTypes(self));
        let mut parameters = vec![self; count as usize];
        let slots: *mut *mut LLVMType = parameters.as_mut_ptr().cast();
        let () = ffi!(LLVMGetParamTypes(self, slots));
        parameters
    }

    /// An integer constant, sign-extended or truncated to this type's width.
    pub fn int(self, value: i64) -> Value<'c> {
        let bits = self.int_bits().expect("an integer type");
        let unused = 64 - bits.min(64);
        ffi!(LLVMConstInt(self, (value << unused >> unused).cast_unsigned(), true))
    }

    pub fn real(self, value: f64) -> Value<'c> {
        assert!(self.scalar().is_float());
        // SAFETY: the type is a floating-point one.
        unsafe { super::convert::FromC::from_c(LLVMConstReal(self.0.as_ptr(), value)) }
    }

    /// A constant array of this element type.
    pub fn array_of(self, elements: &[Value<'c>]) -> Value<'c> {
        ffi!(LLVMConstArray2(self, elements, elements.len() as u64))
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Message(text) = ffi!(LLVMPrintTypeToString(*self));
        out.write_str(&text)
    }
}
