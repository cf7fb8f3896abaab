// What the files of the OpenCL library share.
//
// Pointers here are generic. The compiler binds a call in any address space to such a function,
// and finds the space again after inlining.
#pragma once

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define OVERLOAD __attribute__((overloadable))

// Applies `apply` to each vector width, with the names of the two parts that it splits into.
#define EACH_VECTOR(apply, ...)                                                                    \
  apply(2, lo, hi, __VA_ARGS__) apply(3, s01, s2, __VA_ARGS__) apply(4, lo, hi, __VA_ARGS__)       \
      apply(8, lo, hi, __VA_ARGS__) apply(16, lo, hi, __VA_ARGS__)

// The vector forms of a function, from its scalar one. R is the result's type.
#define SPLIT_1(n, a, b, R, name, X)                                                               \
  R##n OVERLOAD name(X##n x) { return (R##n)(name(x.a), name(x.b)); }
#define SPLIT_2(n, a, b, R, name, X, Y)                                                            \
  R##n OVERLOAD name(X##n x, Y##n y) { return (R##n)(name(x.a, y.a), name(x.b, y.b)); }

#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)
#define BITS_AS(T, value) __builtin_astype(value, T)
