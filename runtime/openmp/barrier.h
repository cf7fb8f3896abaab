// Barriers. None is `.aligned`, since the lanes of a warp may wait at different ones.
//
// The hardware can only leave whole warps out of a barrier. So that a team may have any size, the
// threads outside it attend each of its barriers, until one says that the region is over.
#pragma once

#include "state.h"

static inline void block_barrier(void) { __nvvm_barrier_sync(0); }

// A barrier that also tells whether any thread brought `true`.
static inline bool block_any(bool vote) {
  uint32_t any;
  __asm__ volatile("{ .reg .pred %%vote; setp.ne.u32 %%vote, %1, 0; "
                   "barrier.red.or.pred %%vote, 0, %%vote; selp.u32 %0, 1, 0, %%vote; }"
                   : "=r"(any)
                   : "r"((uint32_t)vote)
                   : "memory");
  return any;
}

static inline void team_barrier(void) {
  if (self->region.level != 1)
    return;
  if (self->team_size == block_size())
    block_barrier();
  else
    block_any(false);
}

// Every thread of the block calls this once for each outermost region.
static inline void closing_barrier(void) {
  if (self->team_size == block_size()) {
    block_barrier();
    return;
  }
  while (!block_any(thread_in_block() < self->team_size)) {
  }
}
