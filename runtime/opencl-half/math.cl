// The math, common, geometric and relational functions for `half`.
#include "half.h"

#define UNARY(n, name)                                                                             \
  half##n OVERLOAD name(half##n x) { return narrow(name(wide(x))); }
#define BINARY(n, name)                                                                            \
  half##n OVERLOAD name(half##n x, half##n y) { return narrow(name(wide(x), wide(y))); }
#define TERNARY(n, name)                                                                           \
  half##n OVERLOAD name(half##n x, half##n y, half##n z) {                                         \
    return narrow(name(wide(x), wide(y), wide(z)));                                                \
  }
#define WITH_INTEGER(n, name)                                                                      \
  half##n OVERLOAD name(half##n x, int##n y) { return narrow(name(wide(x), y)); }
#define GIVING_INTEGER(n, name)                                                                    \
  half##n OVERLOAD name(half##n x, int##n *second) { return narrow(name(wide(x), second)); }
#define GIVING_HALF(n, name)                                                                       \
  half##n OVERLOAD name(half##n x, half##n *second) {                                              \
    float##n other;                                                                                \
    const float##n first = name(wide(x), &other);                                                  \
    *second = narrow(other);                                                                       \
    return narrow(first);                                                                          \
  }

// clang-format off
#define FUNCTIONS(n, ...)                                                                          \
  UNARY(n, acos) UNARY(n, acosh) UNARY(n, acospi) UNARY(n, asin) UNARY(n, asinh) UNARY(n, asinpi)  \
  UNARY(n, atan) UNARY(n, atanh) UNARY(n, atanpi) UNARY(n, cbrt) UNARY(n, ceil) UNARY(n, cos)      \
  UNARY(n, cosh) UNARY(n, cospi) UNARY(n, degrees) UNARY(n, erf) UNARY(n, erfc) UNARY(n, exp)      \
  UNARY(n, exp10) UNARY(n, exp2) UNARY(n, expm1) UNARY(n, fabs) UNARY(n, floor) UNARY(n, lgamma)   \
  UNARY(n, log) UNARY(n, log10) UNARY(n, log1p) UNARY(n, log2) UNARY(n, logb) UNARY(n, radians)    \
  UNARY(n, rint) UNARY(n, round) UNARY(n, rsqrt) UNARY(n, sign) UNARY(n, sin) UNARY(n, sinh)       \
  UNARY(n, sinpi) UNARY(n, sqrt) UNARY(n, tan) UNARY(n, tanh) UNARY(n, tanpi) UNARY(n, tgamma)     \
  UNARY(n, trunc)                                                                                  \
  BINARY(n, atan2) BINARY(n, atan2pi) BINARY(n, copysign) BINARY(n, fdim) BINARY(n, fmax)          \
  BINARY(n, fmin) BINARY(n, fmod) BINARY(n, hypot) BINARY(n, max) BINARY(n, maxmag) BINARY(n, min) \
  BINARY(n, minmag) BINARY(n, pow) BINARY(n, powr) BINARY(n, remainder) BINARY(n, step)            \
  TERNARY(n, clamp) TERNARY(n, mix) TERNARY(n, smoothstep)                                         \
  WITH_INTEGER(n, ldexp) WITH_INTEGER(n, pown) WITH_INTEGER(n, rootn)                              \
  GIVING_INTEGER(n, frexp) GIVING_INTEGER(n, lgamma_r) GIVING_HALF(n, modf) GIVING_HALF(n, sincos)
// clang-format on
EACH_WIDTH(FUNCTIONS)

// Rounding twice would be wrong for `fma`, and could bring `fract` up to 1.
#define SPECIAL(n, ...)                                                                            \
  half##n OVERLOAD fma(half##n x, half##n y, half##n z) {                                          \
    return __builtin_elementwise_fma(x, y, z);                                                     \
  }                                                                                                \
  half##n OVERLOAD mad(half##n x, half##n y, half##n z) { return fma(x, y, z); }                   \
  half##n OVERLOAD fract(half##n x, half##n *whole) {                                              \
    float##n floor;                                                                                \
    const float##n rest = fract(wide(x), &floor), most = 0x1.ffcp-1f;                              \
    *whole = narrow(floor);                                                                        \
    return narrow(rest > most ? most : rest);                                                      \
  }                                                                                                \
  half##n OVERLOAD remquo(half##n x, half##n y, int##n *quotient) {                                \
    return narrow(remquo(wide(x), wide(y), quotient));                                             \
  }                                                                                                \
  int##n OVERLOAD ilogb(half##n x) { return ilogb(wide(x)); }                                      \
  half##n OVERLOAD nan(ushort##n code) { return as_half##n((ushort##n)(code | (ushort)0x7e00)); }
EACH_WIDTH(SPECIAL)

half OVERLOAD nextafter(half from, half to) {
  if (from != from || to != to)
    return from + to;
  if (from == to)
    return to;
  if (from == 0)
    return copysign(as_half((ushort)1), to);
  return as_half((ushort)(as_ushort(from) + ((from < to) == (from > 0) ? 1 : -1)));
}
EACH_VECTOR(SPLIT_2, half, nextafter, half, half)

#define WITH_SCALARS(n, ...)                                                                       \
  half##n OVERLOAD fmax(half##n x, half y) { return fmax(x, (half##n)y); }                         \
  half##n OVERLOAD fmin(half##n x, half y) { return fmin(x, (half##n)y); }                         \
  half##n OVERLOAD max(half##n x, half y) { return max(x, (half##n)y); }                           \
  half##n OVERLOAD min(half##n x, half y) { return min(x, (half##n)y); }                           \
  half##n OVERLOAD ldexp(half##n x, int y) { return ldexp(x, (int##n)y); }                         \
  half##n OVERLOAD step(half edge, half##n x) { return step((half##n)edge, x); }                   \
  half##n OVERLOAD mix(half##n x, half##n y, half share) { return mix(x, y, (half##n)share); }     \
  half##n OVERLOAD clamp(half##n x, half low, half high) {                                         \
    return clamp(x, (half##n)low, (half##n)high);                                                  \
  }                                                                                                \
  half##n OVERLOAD smoothstep(half low, half high, half##n x) {                                    \
    return smoothstep((half##n)low, (half##n)high, x);                                             \
  }
EACH_VECTOR(WITH_SCALARS)

#define GEOMETRY(n)                                                                                \
  UNARY(n, normalize)                                                                              \
  half OVERLOAD length(half##n x) { return length(wide(x)); }                                      \
  half OVERLOAD distance(half##n x, half##n y) { return distance(wide(x), wide(y)); }              \
  half OVERLOAD dot(half##n x, half##n y) { return dot(wide(x), wide(y)); }
GEOMETRY()
GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)
BINARY(3, cross)
BINARY(4, cross)

// A comparison has the type and the values that OpenCL wants, for scalars and for vectors.
#define RELATIONS(n, R)                                                                            \
  R OVERLOAD isequal(half##n x, half##n y) { return x == y; }                                      \
  R OVERLOAD isnotequal(half##n x, half##n y) { return x != y; }                                   \
  R OVERLOAD isgreater(half##n x, half##n y) { return x > y; }                                     \
  R OVERLOAD isgreaterequal(half##n x, half##n y) { return x >= y; }                               \
  R OVERLOAD isless(half##n x, half##n y) { return x < y; }                                        \
  R OVERLOAD islessequal(half##n x, half##n y) { return x <= y; }                                  \
  R OVERLOAD islessgreater(half##n x, half##n y) { return x < y || x > y; }                        \
  R OVERLOAD isordered(half##n x, half##n y) { return x == x && y == y; }                          \
  R OVERLOAD isunordered(half##n x, half##n y) { return x != x || y != y; }                        \
  R OVERLOAD isnan(half##n x) { return x != x; }                                                   \
  R OVERLOAD isinf(half##n x) { return __builtin_elementwise_abs(x) == (half)INFINITY; }           \
  R OVERLOAD isfinite(half##n x) { return __builtin_elementwise_abs(x) < (half)INFINITY; }         \
  R OVERLOAD isnormal(half##n x) {                                                                 \
    return isfinite(x) && __builtin_elementwise_abs(x) >= (half)0x1p-14f;                          \
  }                                                                                                \
  R OVERLOAD signbit(half##n x) { return as_short##n(x) < (short)0; }
#define VECTOR_RELATIONS(n, ...) RELATIONS(n, short##n)
RELATIONS(, int)
EACH_VECTOR(VECTOR_RELATIONS)
