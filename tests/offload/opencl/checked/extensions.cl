// Functions that PoCL lacks or has too inexactly to compare with.
#include "check.h"

TEST(bit_fields, 1, 1) {
  CHECK(bit_reverse((uchar)(3 + zero)) == 0xc0 && bit_reverse((long2)(1 + zero)).y == LONG_MIN);
  CHECK(bitfield_extract_signed((ushort)(0x0e50 + zero), 4, 8) == -27);
  CHECK(bitfield_extract_unsigned((int3)(-2 + zero), 0, 32).z == 0xfffffffe);
  CHECK(bitfield_extract_signed(-1l + zero, 9, 0) == 0);
  CHECK(bitfield_insert((char4)-1, (char4)(2 + zero), 4, 3).w == (char)0xaf);
  CHECK(dot_4x8packed_su_int(0x01ff0002 + zero, 0xff030004) == 260);
  CHECK(dot_acc_sat((uchar4)(9 + zero), (uchar4)9, 0xffffff00) == UINT_MAX);
}

TEST(gamma, 1, 1) {
  CHECK(fabs(tgamma(21.0f + zero) / 2432902008176640000.0f - 1) < 16 * FLT_EPSILON);
  CHECK(fabs(tgamma((double2)(21 + zero)).y / 2432902008176640000.0 - 1) < 16 * DBL_EPSILON);
  int2 quotient;
  CHECK(remquo((float2)(7, 1000 + zero), (float2)9, &quotient).y == 1 && quotient.y == 111);
}

TEST(lanes, 1, 1) {
  const float16 x = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (float)zero;
  CHECK(all(exp2(x) == ldexp((float16)1, convert_int16(x))));
  CHECK(all(ldexp(x.s123, -149) == as_float3((int3)(1, 2, 3))));
  CHECK(all(fmod(x.hi, 3.0f) == (float8)(2, 0, 1, 2, 0, 1, 2, 0)));
  CHECK(all(rootn(x.s1849, (int4)(5, 3, 2, -2)) == (float4)(1, 2, 2, 1 / 3.0f)));
  CHECK(all(sub_group_broadcast(x.lo, 0) == x.lo));
}
