// What the overloads for `half` share. Nearly all go through `float`, which holds their results
// with room to spare.
#pragma once

#include <opencl-c.h>
// After that header, which turns extensions off as it ends.
#include "../opencl/common.h"

// Applies `apply` to the scalar and to each vector width.
#define EACH_WIDTH(apply, ...)                                                                     \
  apply(, __VA_ARGS__) apply(2, __VA_ARGS__) apply(3, __VA_ARGS__) apply(4, __VA_ARGS__)           \
      apply(8, __VA_ARGS__) apply(16, __VA_ARGS__)

#define WIDEN(n)                                                                                   \
  static inline float##n OVERLOAD wide(half##n x) { return __builtin_convertvector(x, float##n); } \
  static inline half##n OVERLOAD narrow(float##n x) { return __builtin_convertvector(x, half##n); }
WIDEN(2)
WIDEN(3)
WIDEN(4)
WIDEN(8)
WIDEN(16)
static inline float OVERLOAD wide(half x) { return x; }
static inline half OVERLOAD narrow(float x) { return x; }
