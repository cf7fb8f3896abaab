// Questions about IR that the C API cannot ask.
#include "shim.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

extern "C" {

// The name without its type suffixes; empty unless LLVM knows `function` as an intrinsic.
void llptx_intrinsic_name(Function *function, Bytes *name) {
  const Intrinsic::ID id = function->getIntrinsicID();
  *name = id ? Intrinsic::getBaseName(id) : "";
}

Value *llptx_underlying_object(Value *pointer) {
  return const_cast<Value *>(getUnderlyingObjectAggressive(pointer));
}

bool llptx_constant_string(Value *pointer, Bytes *text) {
  StringRef found;
  const bool known = getConstantStringInfo(pointer, found);
  *text = found;
  return known;
}

// The little-endian bits of a scalar integer or floating-point constant.
void llptx_constant_bits(Constant *constant, const Sink *bytes) {
  const auto *real = dyn_cast<ConstantFP>(constant);
  const APInt bits = real ? real->getValueAPF().bitcastToAPInt() : constant->getUniqueInteger();
  bytes->write({reinterpret_cast<const char *>(bits.getRawData()), (bits.getBitWidth() + 7) / 8});
}

bool llptx_constant_offset(Value *gep, Module *module, int64_t *offset) {
  const DataLayout &layout = module->getDataLayout();
  APInt sum(layout.getIndexTypeSizeInBits(gep->getType()), 0);
  const bool known = cast<GEPOperator>(gep)->accumulateConstantOffset(layout, sum);
  *offset = sum.getSExtValue();
  return known;
}

GlobalValue *llptx_find_symbol(Module *module, Bytes name) {
  return module->getNamedValue(name.text());
}

int64_t llptx_integer_flag(Module *module, Bytes name) {
  auto *value = mdconst::dyn_extract_or_null<ConstantInt>(module->getModuleFlag(name.text()));
  return value ? value->getSExtValue() : 0;
}

bool llptx_is_valid_layout(Bytes layout) {
  return expectedToOptional(DataLayout::parse(layout.text())).has_value();
}

bool llptx_is_interposable(GlobalValue *symbol) { return symbol->isInterposable(); }
bool llptx_is_address_taken(Function *function) { return function->hasAddressTaken(); }
bool llptx_is_block_address_taken(BasicBlock *block) { return block->hasAddressTaken(); }
unsigned llptx_instruction_count(Function *function) { return function->getInstructionCount(); }

void llptx_sync_scope(Instruction *atomic, Bytes *name) {
  *name = atomic->getContext().getSyncScopeName(*getAtomicSyncScopeID(atomic)).value_or("");
}

void llptx_demangle(Bytes name, const Sink *readable) { readable->write(demangle(name.text())); }
}
