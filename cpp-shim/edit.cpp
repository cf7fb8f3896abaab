// Changes to IR that the C API cannot make.
#include "shim.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Evaluator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

extern "C" {

// Moves `first` and all after it to a new block, and leaves the old one without a terminator.
BasicBlock *llptx_split_block(Instruction *first) {
  BasicBlock *head = first->getParent();
  BasicBlock *tail = head->splitBasicBlock(first);
  head->getTerminator()->eraseFromParent();
  return tail;
}

bool llptx_can_inline(Function *callee) { return isInlineViable(*callee).isSuccess(); }

bool llptx_inline(CallBase *call, bool markLifetimes) {
  InlineFunctionInfo info;
  return InlineFunction(*call, info, /*MergeAttributes=*/true, nullptr, markLifetimes).isSuccess();
}

Function *llptx_clone_function(Function *function) {
  ValueToValueMapTy copies;
  return CloneFunction(function, copies);
}

// A function of another type that takes over the name, body, metadata and uses of `old`, and its
// attributes but for those of parameters and the result. The body still uses the old arguments.
Function *llptx_retype_function(Function *old, FunctionType *type) {
  auto *function = Function::Create(type, old->getLinkage(), old->getAddressSpace());
  old->getParent()->getFunctionList().insert(old->getIterator(), function);
  function->copyAttributesFrom(old);
  function->setAttributes(
      AttributeList::get(old->getContext(), old->getAttributes().getFnAttrs(), {}, {}));
  function->copyMetadata(old, 0);
  old->clearMetadata();
  function->takeName(old);
  function->splice(function->begin(), old);
  old->replaceAllUsesWith(function);
  return function;
}

// A variable of another type or address space that takes over the name, attributes and metadata
// of `old`, but not its initialiser or uses.
GlobalVariable *llptx_retype_variable(GlobalVariable *old, Type *type, unsigned space) {
  auto *variable = new GlobalVariable(*old->getParent(), type, old->isConstant(), old->getLinkage(),
                                      nullptr, "", old, old->getThreadLocalMode(), space);
  variable->copyAttributesFrom(old);
  variable->copyMetadata(old, 0);
  variable->takeName(old);
  // Metadata cannot follow a cast, and `nvvm.annotations` must name the variable itself.
  if (old->isUsedByMetadata())
    ValueAsMetadata::handleRAUW(old, variable);
  return variable;
}

void llptx_erase_symbol(GlobalValue *symbol) {
  symbol->removeDeadConstantUsers();
  symbol->eraseFromParent();
}

bool llptx_is_unused(GlobalValue *symbol) {
  symbol->removeDeadConstantUsers();
  return symbol->use_empty();
}

// The C API can only add flags.
void llptx_set_fast_math(Instruction *instruction, unsigned flags) {
  instruction->copyFastMathFlags(FastMathFlags());
  LLVMSetFastMathFlags(wrap(instruction), flags);
}

void llptx_delete_body(Function *function) { function->deleteBody(); }
void llptx_invoke_to_call(InvokeInst *invoke) { changeToCall(invoke); }
void llptx_remove_unreachable_blocks(Function *function) { EliminateUnreachableBlocks(*function); }

void llptx_replace_block_address(BasicBlock *block, Constant *replacement) {
  BlockAddress *address = BlockAddress::get(block);
  address->replaceAllUsesWith(replacement);
  address->destroyConstant();
}

// Gives the loop that `branch` closes one hint, such as "llvm.loop.unroll.full", and no other.
void llptx_set_loop_hint(Instruction *branch, Bytes hint) {
  LLVMContext &context = branch->getContext();
  MDNode *entry = MDNode::get(context, MDString::get(context, hint.text()));
  MDNode *loop = MDNode::getDistinct(context, {nullptr, entry});
  loop->replaceOperandWith(0, loop);
  branch->setMetadata(LLVMContext::MD_loop, loop);
}

// Runs a function without parameters. With `commit`, what it stores become initial values.
bool llptx_evaluate(Function *function, bool commit) {
  const Module &module = *function->getParent();
  TargetLibraryInfoImpl known(module.getTargetTriple());
  TargetLibraryInfo library(known);
  Evaluator evaluator(module.getDataLayout(), &library);
  Constant *result = nullptr;
  if (!evaluator.EvaluateFunction(function, result, SmallVector<Constant *, 0>()))
    return false;
  if (commit)
    for (const auto &[variable, value] : evaluator.getMutatedInitializers())
      variable->setInitializer(value);
  return true;
}

void llptx_keep(GlobalValue *symbol) { appendToCompilerUsed(*symbol->getParent(), symbol); }
}
