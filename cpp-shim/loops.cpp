// A function's loops.
#include "shim.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

struct LoopFacts {
  BasicBlock *const *blocks; // The header comes first.
  size_t blockCount;
  Instruction *latch; // The branch back to the header; null if there are several.
  unsigned trips;     // 0 if unknown, or not asked for.
  bool forbidsUnrolling;
};

struct LoopSink {
  void *loops;
  void (*add)(void *loops, const LoopFacts *);
};

// Outer loops come before those inside them. Unless `hint` is empty, only loops that have it count.
extern "C" void llptx_find_loops(Function *function, bool countTrips, Bytes hint,
                                 const LoopSink *sink) {
  DominatorTree dominators(*function);
  LoopInfo loops(dominators);
  TargetLibraryInfoImpl known(function->getParent()->getTargetTriple());
  TargetLibraryInfo library(known);
  AssumptionCache assumptions(*function);
  std::optional<ScalarEvolution> evolution;
  if (countTrips)
    evolution.emplace(*function, library, assumptions, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (hint.size && !findOptionMDForLoop(loop, hint.text()))
      continue;
    BasicBlock *latch = loop->getLoopLatch();
    const LoopFacts facts{loop->getBlocks().data(), loop->getNumBlocks(),
                          latch ? latch->getTerminator() : nullptr,
                          evolution ? evolution->getSmallConstantTripCount(loop) : 0,
                          (hasUnrollTransformation(loop) & TM_Disable) != 0};
    sink->add(sink->loops, &facts);
  }
}

// Adds the option `mark` to the metadata of each loop that has `hint`.
extern "C" void llptx_mark_loops(Function *function, Bytes hint, Bytes mark) {
  DominatorTree dominators(*function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (findOptionMDForLoop(loop, hint.text()))
      addStringMetadataToLoop(loop, mark.text().str().c_str());
}
