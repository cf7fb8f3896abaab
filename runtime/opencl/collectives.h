// What the collectives of sub-groups and work-groups share.
#pragma once

#include "work_items.h"

// Each type, with the unsigned one of its size, and its least and greatest values.
#define EACH_WORD_INTEGER(apply)                                                                   \
  apply(int, uint, INT_MIN, INT_MAX) apply(uint, uint, 0, UINT_MAX)                                \
      apply(long, ulong, LONG_MIN, LONG_MAX) apply(ulong, ulong, 0, ULONG_MAX)
#define EACH_SMALL_INTEGER(apply)                                                                  \
  apply(char, uchar, CHAR_MIN, CHAR_MAX) apply(uchar, uchar, 0, UCHAR_MAX)                         \
      apply(short, ushort, SHRT_MIN, SHRT_MAX) apply(ushort, ushort, 0, USHRT_MAX)
#define EACH_REAL(apply)                                                                           \
  apply(half, ushort, -INFINITY, INFINITY) apply(float, uint, -INFINITY, INFINITY)                 \
      apply(double, ulong, -INFINITY, INFINITY)

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_mul(a, b) ((a) * (b))
// Of a number and NaN, these choose the number.
#define COMBINE_min(a, b) ((b) < (a) || (a) != (a) ? (b) : (a))
#define COMBINE_max(a, b) ((b) > (a) || (a) != (a) ? (b) : (a))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

// `shuffle(lanes, x, from)` is the `x` of lane `from`. All of `lanes` must call it.
#define SHUFFLE(T, Bits, ...)                                                                      \
  static inline T OVERLOAD shuffle(uint lanes, T x, uint from) {                                   \
    const ulong bits = BITS_AS(Bits, x);                                                           \
    ulong result = (uint)__nvvm_shfl_sync_idx_i32(lanes, bits, from, WARP_SIZE - 1);               \
    if (sizeof(T) == 8)                                                                            \
      result |= (ulong)__nvvm_shfl_sync_idx_i32(lanes, bits >> 32, from, WARP_SIZE - 1) << 32;     \
    return BITS_AS(T, (Bits)result);                                                               \
  }
EACH_WORD_INTEGER(SHUFFLE)
EACH_SMALL_INTEGER(SHUFFLE)
EACH_REAL(SHUFFLE)
