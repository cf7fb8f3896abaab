//! Makes instructions. Operations on constants fold to constants.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMBuilderRef;
use llvm_sys::{LLVMInlineAsmDialect, LLVMRealPredicate};

use super::convert::{FromC, ToC};
use super::{Block, Call, Function, Instruction, Module, Opcode, Predicate};
use super::{Slot, Type, TypeKind, Types, Value};

pub struct Builder<'m, 'c> {
    raw: LLVMBuilderRef,
    pub module: &'m Module<'c>,
    pub types: Types<'c>,
}

impl Drop for Builder<'_, '_> {
    fn drop(&mut self) {
        ffi!(LLVMDisposeBuilder(self.raw))
    }
}

/// Defines methods for C functions that take the builder, the arguments and a name.
macro_rules! build {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty = $function:ident;)*) => {$(
        pub fn $name(&self $(, $argument: $ty)*) -> $result {
            ffi!($function(self.raw $(, $argument)*, c""))
        }
    )*};
}

macro_rules! binary {
    ($($name:ident = $opcode:ident),*) => {$(
        pub fn $name(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl<'m, 'c> Builder<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        let types = module.types();
        // SAFETY: the builder borrows the module, and so the context.
        Self { raw: unsafe { LLVMCreateBuilderInContext(types.to_c()) }, module, types }
    }

    /// Builds before `instruction`, with its debug location.
    pub fn before(&self, instruction: Instruction<'c>) -> &Self {
        let () = ffi!(LLVMPositionBuilderBefore(self.raw, instruction));
        let () = ffi!(LLVMSetCurrentDebugLocation2(self.raw, instruction.debug_location()));
        self
    }

    pub fn at_end(&self, block: Block<'c>) -> &Self {
        let () = ffi!(LLVMPositionBuilderAtEnd(self.raw, block));
        self
    }

    pub fn block(&self) -> Block<'c> {
        ffi!(LLVMGetInsertBlock(self.raw))
    }

    build! {
        fn binary(opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> = LLVMBuildBinOp;
        fn cast(opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> = LLVMBuildCast;
        fn resize(value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> = LLVMBuildIntCast2;
        fn resize_float(value: Value<'c>, to: Type<'c>) -> Value<'c> = LLVMBuildFPCast;
        fn compare(test: Predicate, left: Value<'c>, right: Value<'c>) -> Value<'c> = LLVMBuildICmp;
        fn select(test: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> = LLVMBuildSelect;
        fn not(value: Value<'c>) -> Value<'c> = LLVMBuildNot;
        fn negate(value: Value<'c>) -> Value<'c> = LLVMBuildNeg;
        fn negate_float(value: Value<'c>) -> Value<'c> = LLVMBuildFNeg;
        fn freeze(value: Value<'c>) -> Value<'c> = LLVMBuildFreeze;
        fn phi(ty: Type<'c>) -> Instruction<'c> = LLVMBuildPhi;
        fn field(aggregate: Value<'c>, index: u32) -> Value<'c> = LLVMBuildExtractValue;
        fn with_field(aggregate: Value<'c>, field: Value<'c>, index: u32) -> Value<'c> = LLVMBuildInsertValue;
        fn lane(vector: Value<'c>, index: Value<'c>) -> Value<'c> = LLVMBuildExtractElement;
        fn with_lane(vector: Value<'c>, lane: Value<'c>, index: Value<'c>) -> Value<'c> = LLVMBuildInsertElement;
        fn alloca_array(ty: Type<'c>, count: Value<'c>) -> Instruction<'c> = LLVMBuildArrayAlloca;
    }

    binary!(add = Add, sub = Sub, mul = Mul, and = And, or = Or, xor = Xor);
    binary!(shl = Shl, lshr = LShr, ashr = AShr);

    pub fn i32(&self, value: i64) -> Value<'c> {
        self.types.int(32).int(value)
    }

    pub fn i64(&self, value: i64) -> Value<'c> {
        self.types.int(64).int(value)
    }

    pub fn bool(&self, value: bool) -> Value<'c> {
        self.types.int(1).int(value.into())
    }

    /// `predicate` has the bits of [`Instruction::float_predicate`].
    pub fn compare_floats(&self, predicate: u32, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert!(predicate < 16);
        // SAFETY: the enum has every value below 16.
        unsafe {
            let predicate = std::mem::transmute::<u32, LLVMRealPredicate>(predicate);
            Value::from_c(LLVMBuildFCmp(
                self.raw,
                predicate,
                left.to_c(),
                right.to_c(),
                c"".as_ptr(),
            ))
        }
    }

    /// The same bits as another type of the same size; between pointers, the same address.
    pub fn reinterpret(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let is_pointer = |ty: Type| ty.scalar().is(TypeKind::Pointer);
        let as_int = |ty: Type<'c>| {
            ty.with_scalar(self.types.int(self.module.layout().bits(ty.scalar()) as u32))
        };
        let from = value.ty();
        match (is_pointer(from), is_pointer(to)) {
            _ if from == to => value,
            (true, true) if from.lanes() == to.lanes() => {
                self.cast(Opcode::AddrSpaceCast, value, to)
            }
            (true, _) => self.reinterpret(self.cast(Opcode::PtrToInt, value, as_int(from)), to),
            (_, true) => self.cast(Opcode::IntToPtr, self.reinterpret(value, as_int(to)), to),
            _ => self.cast(Opcode::BitCast, value, to),
        }
    }

    /// A value's bits as one integer.
    pub fn as_int(&self, value: Value<'c>) -> Value<'c> {
        self.reinterpret(value, self.types.int(self.module.layout().bits(value.ty()) as u32))
    }

    /// A struct or array of type `ty`.
    pub fn aggregate(&self, ty: Type<'c>, fields: &[Value<'c>]) -> Value<'c> {
        (0..)
            .zip(fields)
            .fold(ty.poison(), |all, (index, &field)| self.with_field(all, field, index))
    }

    pub fn vector(&self, lanes: &[Value<'c>]) -> Value<'c> {
        let empty = lanes[0].ty().vector(lanes.len() as u32).poison();
        (0..)
            .zip(lanes)
            .fold(empty, |all, (index, &lane)| self.with_lane(all, lane, self.i32(index)))
    }

    /// `pointer` plus a number of bytes.
    pub fn offset(&self, pointer: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        ffi!(LLVMBuildGEP2(self.raw, self.types.int(8), pointer, &[bytes][..], 1u32, c""))
    }

    /// A stack slot in the entry block of the current function.
    pub fn slot(&self, ty: Type<'c>, alignment: u32) -> Value<'c> {
        let entry = self.block().function().entry().expect("a body");
        let top = Builder::new(self.module);
        match entry.first() {
            Some(first) => top.before(first),
            None => top.at_end(entry),
        };
        let slot = top.alloca_array(ty, self.i32(1));
        slot.set_alignment(alignment);
        slot.value()
    }

    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>, alignment: u32) -> Instruction<'c> {
        let load: Instruction = ffi!(LLVMBuildLoad2(self.raw, ty, pointer, c""));
        load.set_alignment(alignment);
        load
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32) -> Instruction<'c> {
        let store: Instruction = ffi!(LLVMBuildStore(self.raw, value, pointer));
        store.set_alignment(alignment);
        store
    }

    /// `llvm.memmove` between two pointers, each with its alignment.
    pub fn copy(
        &self,
        to: (Value<'c>, u32),
        from: (Value<'c>, u32),
        bytes: Value<'c>,
    ) -> Value<'c> {
        ffi!(LLVMBuildMemMove(self.raw, to.0, to.1, from.0, from.1, bytes))
    }

    pub fn zero_fill(&self, pointer: Value<'c>, alignment: u32, bytes: Value<'c>) -> Value<'c> {
        ffi!(LLVMBuildMemSet(self.raw, pointer, self.types.int(8).zero(), bytes, alignment))
    }

    pub fn call_through(
        &self,
        ty: Type<'c>,
        callee: Value<'c>,
        arguments: &[Value<'c>],
    ) -> Call<'c> {
        ffi!(LLVMBuildCall2(self.raw, ty, callee, arguments, arguments.len() as u32, c""))
    }

    fn signature(result: Type<'c>, arguments: &[Value<'c>]) -> Type<'c> {
        result.function(&arguments.iter().map(|value| value.ty()).collect::<Vec<_>>(), false)
    }

    /// Calls the function of that name, and declares it if need be.
    pub fn call(&self, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let ty = Self::signature(result, arguments);
        let callee =
            self.module.function(name).unwrap_or_else(|| self.module.add_function(name, ty));
        self.call_through(ty, callee.value(), arguments).value()
    }

    /// An intrinsic, named without suffixes, for the types that it is overloaded on.
    pub fn declare_intrinsic(&self, name: &str, overloads: &[Type<'c>]) -> Option<Function<'c>> {
        let id: u32 = ffi!(LLVMLookupIntrinsicID(name.as_bytes(), name.len()));
        (id != 0).then(|| {
            ffi!(LLVMGetIntrinsicDeclaration(self.module.raw, id, overloads, overloads.len()))
        })
    }

    pub fn intrinsic(
        &self,
        name: &str,
        overloads: &[Type<'c>],
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let callee = self.declare_intrinsic(name, overloads).expect("an intrinsic");
        self.call_through(callee.value_type(), callee.value(), arguments).value()
    }

    /// Calls an intrinsic that is overloaded on its first argument's type alone.
    pub fn apply(&self, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        self.intrinsic(name, &[arguments[0].ty()], arguments)
    }

    /// Inline PTX with side effects.
    pub fn asm(
        &self,
        text: &str,
        constraints: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let ty = Self::signature(result, arguments);
        // SAFETY: both strings are copied.
        let asm = unsafe {
            Value::from_c(LLVMGetInlineAsm(
                ty.to_c(),
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                1,
                0,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            ))
        };
        let call = self.call_through(ty, asm, arguments);
        call.attributes(Slot::Function).add("nounwind");
        call.value()
    }

    /// A copy of `original` with other operands.
    pub fn duplicate(
        &self,
        original: Instruction<'c>,
        operands: &[(u32, Value<'c>)],
    ) -> Instruction<'c> {
        let copy: Instruction = ffi!(LLVMInstructionClone(original));
        operands.iter().for_each(|&(index, value)| copy.set_operand(index, value));
        let () = ffi!(LLVMInsertIntoBuilder(self.raw, copy));
        copy
    }

    pub fn jump(&self, to: Block<'c>) {
        let _: Value = ffi!(LLVMBuildBr(self.raw, to));
    }

    pub fn branch(&self, test: Value<'c>, yes: Block<'c>, no: Block<'c>) {
        let _: Value = ffi!(LLVMBuildCondBr(self.raw, test, yes, no));
    }

    pub fn switch(&self, on: Value<'c>, default: Block<'c>, cases: &[(Value<'c>, Block<'c>)]) {
        let switch: Value = ffi!(LLVMBuildSwitch(self.raw, on, default, cases.len() as u32));
        cases.iter().for_each(|&(value, block)| ffi!(LLVMAddCase(switch, value, block)));
    }

    /// Returns `value`, or nothing if its type is `void`.
    pub fn ret(&self, value: Value<'c>) {
        let _: Value = match value.ty().kind() {
            TypeKind::Void => ffi!(LLVMBuildRetVoid(self.raw)),
            _ => ffi!(LLVMBuildRet(self.raw, value)),
        };
    }

    pub fn ret_void(&self) {
        let _: Value = ffi!(LLVMBuildRetVoid(self.raw));
    }

    pub fn unreachable(&self) {
        let _: Value = ffi!(LLVMBuildUnreachable(self.raw));
    }
}
