// `convert_*`, from `half` and to it.
#include "half.h"

#define EACH_ROUNDING(apply, ...)                                                                  \
  apply(, "rn", __VA_ARGS__) apply(_rte, "rn", __VA_ARGS__) apply(_rtz, "rz", __VA_ARGS__)         \
      apply(_rtp, "rp", __VA_ARGS__) apply(_rtn, "rm", __VA_ARGS__)

#define FROM_HALF(n, T, suffix)                                                                    \
  T##n OVERLOAD convert_##T##n##suffix(half##n x) { return convert_##T##n##suffix(wide(x)); }
#define TO_REAL(rounding, mode, T) EACH_WIDTH(FROM_HALF, T, rounding)
#define TO_INTEGER(rounding, mode, T)                                                              \
  EACH_WIDTH(FROM_HALF, T, rounding) EACH_WIDTH(FROM_HALF, T, _sat##rounding)

#define ROUND_LANES(...) static SPLIT_1(__VA_ARGS__)
#define ROUND(rounding, mode, T, type, constraint)                                                 \
  static half OVERLOAD rounded##rounding(T x) {                                                    \
    ushort bits;                                                                                   \
    __asm__("cvt." mode ".f16." type " %0, %1;" : "=h"(bits) : constraint(x));                     \
    return as_half(bits);                                                                          \
  }                                                                                                \
  EACH_VECTOR(ROUND_LANES, half, rounded##rounding, T)
EACH_ROUNDING(ROUND, float, "f32", "f")
EACH_ROUNDING(ROUND, double, "f64", "d")

// An integer that `float` cannot hold is far beyond `half`, so rounding it first changes nothing.
#define TO_HALF(n, T, rounding, Wide)                                                              \
  half##n OVERLOAD convert_half##n##rounding(T##n x) {                                             \
    return rounded##rounding(convert_##Wide##n(x));                                                \
  }
#define FROM(rounding, mode, T, Wide) EACH_WIDTH(TO_HALF, T, rounding, Wide)

#define INTEGER(T) EACH_ROUNDING(TO_INTEGER, T) EACH_ROUNDING(FROM, T, float)
#define REAL(T) EACH_ROUNDING(TO_REAL, T) EACH_ROUNDING(FROM, T, T)
INTEGER(char)
INTEGER(uchar)
INTEGER(short)
INTEGER(ushort)
INTEGER(int)
INTEGER(uint)
INTEGER(long)
INTEGER(ulong)
REAL(float)
REAL(double)
EACH_ROUNDING(FROM, half, float)
