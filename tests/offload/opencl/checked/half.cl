// The overloads for `half`, where going through `float` is not enough, and the `native_` functions.
#include "check.h"

#define H(value) ((half)(value) + (half)zero)
#define BITS(value) as_ushort((half)(value))

TEST(rounding, 1, 1) {
  const float between = 1.0f + 0x1p-12f + zero;
  CHECK(BITS(convert_half_rtp(between)) == 0x3c01 && BITS(convert_half_rtz(between)) == 0x3c00);
  CHECK(BITS(convert_half_rtn(-between)) == 0xbc01 && BITS(convert_half(between)) == 0x3c00);
  CHECK(BITS(convert_half(1 + 0x1p-11 + 0x1p-40 + zero)) == 0x3c01);
  CHECK(BITS(convert_half_rtz(100000 + zero)) == 0x7bff && isinf(convert_half(LONG_MAX - zero)));
  CHECK(all(convert_half3_rtp((int3)(2049, -2049, 3) + zero) == (half3)(2050, -2048, 3)));
  CHECK(all(convert_uchar4_sat_rte((half4)(H(-3), 2.5, 3.5, 999)) == (uchar4)(0, 2, 4, 255)));
  // Rounding to `float` first would give the even neighbour.
  CHECK(BITS(fma(H(1.5), H(0x1.00cp0), H(0x1p-24))) == 0x3e05);
  half whole;
  CHECK(BITS(fract(H(-0x1p-20), &whole)) == 0x3bff && whole == -1);
  CHECK(BITS(nextafter(H(0), H(-1))) == 0x8001 && BITS(nextafter(H(-1), H(0))) == 0xbbff);
}

TEST(functions, 1, 1) {
  CHECK(BITS(sin(H(1))) == 0x3abb && BITS(exp(H(1))) == 0x4170 && pown(H(-2), 3) == -8);
  CHECK(all(sqrt((half8)H(9)) == (half)3) && length((half2)(H(300), 400)) == 500);
  CHECK(isnormal(H(0x1p-15)) == 0 && isnormal(H(1)) == 1 && signbit(H(-1)) == 1);
  CHECK(all(isless((half2)(H(1), 3), (half2)2) == (short2)(-1, 0)) && isnan(nan((ushort)zero)));
  int exponent;
  CHECK(frexp(H(0x1p-20), &exponent) == 0.5f && exponent == -19 && ilogb(H(0x1p-20)) == -20);
  half values[8];
  vstore4((half4)(H(1), 2, 3, 4), 1, values);
  CHECK(all(shuffle(vload4(1, values), (ushort2)(3, 0)) == (half2)(4, 1)));
  CHECK(all(select((half2)H(1), (half2)2, (short2)(1, -1)) == (half2)(1, 2)));
  CHECK(all(clamp((half3)(H(-5), 0.5, 5), H(0), H(1)) == (half3)(0, 0.5, 1)));
}

#define NEAR(value, expected) CHECK(fabs((value) - (expected)) < 1e-4f)

TEST(natives, 1, 1) {
  const float two = 2 + zero;
  NEAR(native_exp(two), 7.389056f);
  NEAR(native_exp2(two) + native_exp10(-two), 4.01f);
  NEAR(native_log(two) + native_log2(two) + native_log10(two), 1.994177f);
  NEAR(native_sin(two) + native_cos(two) + native_tan(two), -1.691889f);
  NEAR(native_powr(two, 0.5f) + native_rsqrt(two) + native_sqrt(two), 3.535534f);
  NEAR(native_recip((float3)two).z + native_divide(1.0f, two) + half_exp(two), 8.389056f);
}
