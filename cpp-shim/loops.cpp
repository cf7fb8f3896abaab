// Facts about the loops that are left in a function.
#include "shim.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

struct LoopFacts {
  Instruction *branch;
  // 0 where it is not a constant.
  unsigned tripCount;
  bool isConvergent;
};

struct LoopSink {
  void *loops;
  void (*add)(void *loops, const LoopFacts *);
};

// Adds the option `mark` to the metadata of each loop that has `hint`.
extern "C" void llptx_mark_loops(Function *function, Bytes hint, Bytes mark) {
  DominatorTree dominators(*function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (findOptionMDForLoop(loop, hint.text()))
      addStringMetadataToLoop(loop, mark.text().str().c_str());
}

// Describes each loop whose metadata has the option `hint`.
extern "C" void llptx_loops_with_hint(Function *function, Bytes hint, const LoopSink *sink) {
  DominatorTree dominators(*function);
  LoopInfo loops(dominators);
  TargetLibraryInfoImpl known(function->getParent()->getTargetTriple());
  TargetLibraryInfo library(known);
  AssumptionCache assumptions(*function);
  ScalarEvolution evolution(*function, library, assumptions, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!findOptionMDForLoop(loop, hint.text()))
      continue;
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    LoopFacts facts{latches[0]->getTerminator(), evolution.getSmallConstantTripCount(loop), false};
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : *block)
        if (auto *call = dyn_cast<CallBase>(&instruction))
          facts.isConvergent |= call->isConvergent();
    sink->add(sink->loops, &facts);
  }
}
