//! Instructions, and calls among them.

use llvm_sys::LLVMIntPredicate;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMMetadataRef;
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMOpcode, LLVMValue};

use super::convert::{ToC, borrowed};
use super::shim::*;
use super::{Block, Function, Type, Value};

mirror! {
    Opcode(LLVMOpcode) {
        Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, IndirectBr = LLVMIndirectBr,
        Invoke = LLVMInvoke, CallBr = LLVMCallBr, Unreachable = LLVMUnreachable,
        FNeg = LLVMFNeg, FAdd = LLVMFAdd, FSub = LLVMFSub, FMul = LLVMFMul, FDiv = LLVMFDiv,
        FRem = LLVMFRem, FCmp = LLVMFCmp,
        Add = LLVMAdd, Sub = LLVMSub, Mul = LLVMMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv,
        URem = LLVMURem, SRem = LLVMSRem, Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr,
        And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor, ICmp = LLVMICmp,
        Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, GetElementPtr = LLVMGetElementPtr,
        Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt,
        FPToUI = LLVMFPToUI, FPToSI = LLVMFPToSI, UIToFP = LLVMUIToFP, SIToFP = LLVMSIToFP,
        FPTrunc = LLVMFPTrunc, FPExt = LLVMFPExt,
        PtrToInt = LLVMPtrToInt, PtrToAddr = LLVMPtrToAddr, IntToPtr = LLVMIntToPtr,
        BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast,
        Phi = LLVMPHI, Call = LLVMCall, Select = LLVMSelect, VaArg = LLVMVAArg,
        Freeze = LLVMFreeze, ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue,
        ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement,
        Fence = LLVMFence, CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW,
        Resume = LLVMResume,
        _ => Other,
    }
}

mirror! {
    Ordering(LLVMAtomicOrdering) {
        NotAtomic = LLVMAtomicOrderingNotAtomic,
        Unordered = LLVMAtomicOrderingUnordered,
        Relaxed = LLVMAtomicOrderingMonotonic,
        Acquire = LLVMAtomicOrderingAcquire,
        Release = LLVMAtomicOrderingRelease,
        AcqRel = LLVMAtomicOrderingAcquireRelease,
        SeqCst = LLVMAtomicOrderingSequentiallyConsistent,
    }
}

mirror! {
    RmwOp(LLVMAtomicRMWBinOp) {
        Xchg = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
        And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
        Xor = LLVMAtomicRMWBinOpXor, Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin,
        UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin,
        FAdd = LLVMAtomicRMWBinOpFAdd, FSub = LLVMAtomicRMWBinOpFSub,
        FMax = LLVMAtomicRMWBinOpFMax, FMin = LLVMAtomicRMWBinOpFMin,
        FMaximum = LLVMAtomicRMWBinOpFMaximum, FMinimum = LLVMAtomicRMWBinOpFMinimum,
        IncWrap = LLVMAtomicRMWBinOpUIncWrap, DecWrap = LLVMAtomicRMWBinOpUDecWrap,
        SubCond = LLVMAtomicRMWBinOpUSubCond, SubSat = LLVMAtomicRMWBinOpUSubSat,
    }
}

mirror! {
    /// An integer comparison.
    Predicate(LLVMIntPredicate) {
        Eq = LLVMIntEQ, Ne = LLVMIntNE,
        Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
        Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
    }
}

/// Bits of an instruction's fast-math flags.
pub struct FastMath;

impl FastMath {
    pub const CONTRACT: u32 = llvm_sys::LLVMFastMathAllowContract;
    pub const APPROXIMATE: u32 = llvm_sys::LLVMFastMathApproxFunc;
}

handle!(Instruction(LLVMValue): Value);

impl<'c> Instruction<'c> {
    methods! {
        fn opcode() -> Opcode = LLVMGetInstructionOpcode;
        fn block() -> Block<'c> = LLVMGetInstructionParent;
        fn next() -> Option<Instruction<'c>> = LLVMGetNextInstruction;
        fn previous() -> Option<Instruction<'c>> = LLVMGetPreviousInstruction;
        /// Gives the loop that this branch closes one hint, and no other.
        fn set_loop_hint(hint: &str) = llptx_set_loop_hint;
        /// Moves this and all after it to a new block; the old one is left without a terminator.
        fn split_block() -> Block<'c> = llptx_split_block;
    }

    pub fn instruction(self) -> Instruction<'c> {
        self
    }

    pub fn function(self) -> Function<'c> {
        self.block().function()
    }

    fn expect(self, opcodes: &[Opcode]) -> Self {
        assert!(opcodes.contains(&self.opcode()), "`{}` is none of {opcodes:?}", *self);
        self
    }

    pub fn erase(self) {
        assert!(!self.is_used());
        ffi!(LLVMInstructionEraseFromParent(self))
    }

    /// Erases this instruction, and gives its uses to `replacement`.
    pub fn replace(self, replacement: Value<'c>) {
        if self.is_used() {
            self.replace_uses(replacement);
        }
        self.erase();
    }

    pub fn set_operand(self, index: u32, value: Value<'c>) {
        assert!(index < self.operand_count());
        ffi!(LLVMSetOperand(self, index, value))
    }

    pub fn fast_math(self) -> u32 {
        if ffi!(LLVMCanValueUseFastMathFlags(self)) { ffi!(LLVMGetFastMathFlags(self)) } else { 0 }
    }

    /// Does nothing to an instruction that cannot have the flags.
    pub fn set_fast_math(self, flags: u32) {
        if ffi!(LLVMCanValueUseFastMathFlags(self)) {
            ffi!(llptx_set_fast_math(self, flags))
        }
    }

    /// The bits of an `fcmp`'s predicate: 1 equal, 2 greater, 4 less, 8 unordered.
    pub fn float_predicate(self) -> u32 {
        // SAFETY: the instruction is an `fcmp`.
        unsafe { LLVMGetFCmpPredicate(self.expect(&[Opcode::FCmp]).to_c()) as u32 }
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'c>> {
        let terminator: Option<Value> = ffi!(LLVMIsATerminatorInst(self));
        let count: u32 = terminator.map_or(0, |branch| ffi!(LLVMGetNumSuccessors(branch)));
        (0..count).map(move |index| ffi!(LLVMGetSuccessor(self, index)))
    }

    pub fn add_incoming(self, value: Value<'c>, from: Block<'c>) {
        ffi!(LLVMAddIncoming(self.expect(&[Opcode::Phi]), &[value][..], &[from][..], 1u32))
    }

    /// A `phi`'s values, each with the block that it comes from.
    pub fn incoming(self) -> impl Iterator<Item = (Value<'c>, Block<'c>)> {
        let values = (0..).zip(self.expect(&[Opcode::Phi]).operands());
        values.map(move |(index, value): (u32, _)| (value, ffi!(LLVMGetIncomingBlock(self, index))))
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn field_indices(self) -> &'c [u32] {
        let count: u32 =
            ffi!(LLVMGetNumIndices(self.expect(&[Opcode::ExtractValue, Opcode::InsertValue])));
        // SAFETY: the instruction owns that many indices.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.to_c()), count as usize) }
    }

    pub fn allocated_type(self) -> Type<'c> {
        ffi!(LLVMGetAllocatedType(self.expect(&[Opcode::Alloca])))
    }

    /// The type that a `getelementptr` indexes into.
    pub fn indexed_type(self) -> Type<'c> {
        ffi!(LLVMGetGEPSourceElementType(self.expect(&[Opcode::GetElementPtr])))
    }

    pub fn invoke_to_call(self) {
        ffi!(llptx_invoke_to_call(self.expect(&[Opcode::Invoke])))
    }

    /// The line of this instruction, then that of each call that it was inlined through.
    pub fn inlined_lines(self) -> impl Iterator<Item = u32> {
        (0..).map(move |depth: u32| ffi!(llptx_inlined_line(self, depth))).take_while(|&n| n != 0)
    }

    /// The file and line that debug information gives.
    pub fn source_line(self) -> Option<(String, u32)> {
        let line: u32 = ffi!(LLVMGetDebugLocLine(self));
        // SAFETY: the name belongs to metadata of the context.
        let file = unsafe {
            borrowed(|size| {
                let mut length = 0;
                let name = LLVMGetDebugLocFilename(self.to_c(), &mut length);
                *size = length as usize;
                name
            })
        };
        (line != 0).then(|| (String::from_utf8_lossy(file).into_owned(), line))
    }

    pub(super) fn debug_location(self) -> LLVMMetadataRef {
        // SAFETY: any instruction has a location, or null.
        unsafe { llvm_sys::debuginfo::LLVMInstructionGetDebugLoc(self.to_c()) }
    }
}

const ACCESSES: &[Opcode] = &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg];

/// Memory accesses.
impl<'c> Instruction<'c> {
    pub fn pointer(self) -> Value<'c> {
        self.operand((self.expect(ACCESSES).opcode() == Opcode::Store).into())
    }

    /// The type that is loaded, stored or exchanged.
    pub fn access_type(self) -> Type<'c> {
        match self.expect(ACCESSES).opcode() {
            Opcode::Load => self.ty(),
            Opcode::Store => self.operand(0).ty(),
            _ => self.operand(1).ty(),
        }
    }

    fn aligned(self) -> Self {
        if self.opcode() == Opcode::Alloca { self } else { self.expect(ACCESSES) }
    }

    pub fn alignment(self) -> u32 {
        ffi!(LLVMGetAlignment(self.aligned()))
    }

    pub fn set_alignment(self, bytes: u32) {
        ffi!(LLVMSetAlignment(self.aligned(), bytes))
    }

    pub fn is_volatile(self) -> bool {
        ffi!(LLVMGetVolatile(self.expect(ACCESSES)))
    }

    pub fn set_volatile(self, volatile: bool) {
        ffi!(LLVMSetVolatile(self.expect(ACCESSES), volatile))
    }

    /// For a `cmpxchg`, the ordering on success.
    pub fn ordering(self) -> Ordering {
        match self.opcode() {
            Opcode::CmpXchg => ffi!(LLVMGetCmpXchgSuccessOrdering(self)),
            Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::Fence => {
                ffi!(LLVMGetOrdering(self))
            }
            _ => Ordering::NotAtomic,
        }
    }

    pub fn failure_ordering(self) -> Ordering {
        ffi!(LLVMGetCmpXchgFailureOrdering(self.expect(&[Opcode::CmpXchg])))
    }

    /// The name in `syncscope`; empty for the whole system.
    pub fn scope(self) -> &'c [u8] {
        assert!(self.ordering() != Ordering::NotAtomic);
        let mut name = Bytes::new("");
        // SAFETY: the instruction is atomic, and the context owns the name.
        unsafe { llptx_sync_scope(self.to_c(), &mut name) };
        name.get()
    }

    pub fn rmw_op(self) -> RmwOp {
        ffi!(LLVMGetAtomicRMWBinOp(self.expect(&[Opcode::AtomicRmw])))
    }
}

handle!(Call(LLVMValue): Instruction);

impl<'c> Call<'c> {
    methods! {
        fn callee() -> Value<'c> = LLVMGetCalledValue;
        fn function_type() -> Type<'c> = LLVMGetCalledFunctionType;
        fn argument_count() -> u32 = LLVMGetNumArgOperands;
        fn set_convention(convention: u32) = LLVMSetInstructionCallConv;
        fn set_tail(tail: bool) = LLVMSetTailCall;
        /// Replaces the call by its callee's body, and returns whether that was possible.
        fn inline(mark_lifetimes: bool) -> bool = llptx_inline;
    }

    pub fn called_function(self) -> Option<Function<'c>> {
        self.callee().as_function()
    }

    pub fn intrinsic(self) -> Option<&'static str> {
        self.called_function()?.intrinsic()
    }

    pub fn arguments(self) -> Vec<Value<'c>> {
        self.operands().take(self.argument_count() as usize).collect()
    }

    pub fn set_callee(self, callee: Value<'c>) {
        self.set_operand(self.operand_count() - 1, callee);
    }
}
