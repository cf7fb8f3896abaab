// The extensions for bit fields and for integer dot products.
#include "common.h"

#define BIT_FIELDS(n, T, S, U)                                                                     \
  T##n OVERLOAD bit_reverse(T##n x) { return __builtin_elementwise_bitreverse(x); }                \
  U##n OVERLOAD bitfield_extract_unsigned(T##n x, uint start, uint count) {                        \
    return (BITS_AS(U##n, x) >> (U)start) & (U)low_bits(count);                                    \
  }                                                                                                \
  S##n OVERLOAD bitfield_extract_signed(T##n x, uint start, uint count) {                          \
    const U sign = low_bits(count) - (low_bits(count) >> 1);                                       \
    return BITS_AS(S##n, (U##n)((bitfield_extract_unsigned(x, start, count) ^ sign) - sign));      \
  }                                                                                                \
  T##n OVERLOAD bitfield_insert(T##n base, T##n field, uint start, uint count) {                   \
    const T mask = low_bits(count) << start;                                                       \
    return (base & (T)~mask) | ((field << (T)start) & mask);                                       \
  }

static ulong low_bits(uint count) { return count < 64 ? (1ul << count) - 1 : ~0ul; }

#define OF_WIDTH(n, a, b, ...) BIT_FIELDS(n, __VA_ARGS__)
#define OF_TYPE(...) BIT_FIELDS(, __VA_ARGS__) EACH_VECTOR(OF_WIDTH, __VA_ARGS__)
#define OF_SIZE(S) OF_TYPE(S, S, u##S) OF_TYPE(u##S, S, u##S)
OF_SIZE(char)
OF_SIZE(short)
OF_SIZE(int)
OF_SIZE(long)

#define DOT(R, X, Y, signs)                                                                        \
  R OVERLOAD dot(X##4 x, Y##4 y) { return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w; }         \
  R OVERLOAD dot_acc_sat(X##4 x, Y##4 y, R sum) {                                                  \
    return __builtin_elementwise_add_sat(dot(x, y), sum);                                          \
  }                                                                                                \
  R OVERLOAD dot_4x8packed_##signs##_##R(uint x, uint y) {                                         \
    return dot(BITS_AS(X##4, x), BITS_AS(Y##4, y));                                                \
  }                                                                                                \
  R OVERLOAD dot_acc_sat_4x8packed_##signs##_##R(uint x, uint y, R sum) {                          \
    return dot_acc_sat(BITS_AS(X##4, x), BITS_AS(Y##4, y), sum);                                   \
  }
DOT(uint, uchar, uchar, uu)
DOT(int, char, char, ss)
DOT(int, uchar, char, us)
DOT(int, char, uchar, su)
