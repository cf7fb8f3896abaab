// A work-item's place. A work-group is a block, and a sub-group is a warp.
#pragma once

#include "common.h"

enum { WARP_SIZE = 32 };

// What CUDA's launches do not say. docs/opencl.md describes how a host sets it.
struct launch {
  ulong offset[3];
  // 0 stands for the dimensions that the grid uses.
  uint dimensions;
};

// The compiler replaces each call by the address of a variable.
__attribute__((const)) const struct launch *__llptx_opencl_launch(void);

#define SPECIAL(name, dimension, otherwise)                                                        \
  (uint)((dimension) == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                    \
         : (dimension) == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                    \
         : (dimension) == 2 ? __nvvm_read_ptx_sreg_##name##_z()                                    \
                            : (otherwise))

static inline uint local_id(uint dimension) { return SPECIAL(tid, dimension, 0); }
static inline uint local_size(uint dimension) { return SPECIAL(ntid, dimension, 1); }
static inline uint group_size(void) { return local_size(0) * local_size(1) * local_size(2); }

static inline uint linear_id_of(uint x, uint y, uint z) {
  return (z * local_size(1) + y) * local_size(0) + x;
}

static inline uint linear_id(void) { return linear_id_of(local_id(0), local_id(1), local_id(2)); }
static inline uint lane(void) { return __nvvm_read_ptx_sreg_laneid(); }
static inline uint warp(void) { return linear_id() / WARP_SIZE; }
static inline uint warp_count(void) { return (group_size() + WARP_SIZE - 1) / WARP_SIZE; }

// The last warp of a block may be short.
static inline uint lane_count(void) {
  return MIN(group_size() - warp() * WARP_SIZE, (uint)WARP_SIZE);
}

static inline uint all_lanes(void) { return -1u >> (WARP_SIZE - lane_count()); }
