// IEEE binary128 on its bits, rounded to nearest. src/legalize/quad.rs makes the calls.

typedef unsigned __int128 u128;
typedef unsigned long long u64;

enum { EXPONENT_BITS = 15, FRACTION_BITS = 112, BIAS = 16383 };
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };

#define SIGN ((u128)1 << 127)
#define HIDDEN ((u128)1 << FRACTION_BITS)
#define INFINITE ((u128)0x7FFF << FRACTION_BITS)
#define QUIET (HIDDEN >> 1)
#define NOT_A_NUMBER (INFINITE | QUIET)
#define ONE ((u128)BIAS << FRACTION_BITS)
#define NOINLINE __attribute__((noinline))

static u128 magnitude(u128 x) { return x & ~SIGN; }
static bool is_nan(u128 x) { return magnitude(x) > INFINITE; }
static bool is_infinite(u128 x) { return magnitude(x) == INFINITE; }
static bool is_zero(u128 x) { return !magnitude(x); }
static bool is_special(u128 x) { return is_zero(x) || magnitude(x) >= INFINITE; }
static int leading_zeros(u128 x) { return __builtin_clzg(x, 128); }

// The lowest bit of the result records whether any set bit was dropped.
static u128 shift_sticky(u128 x, int count) {
  return count >= 128 ? x != 0 : x >> count | (x >> count << count != x);
}

// significand * 2^exponent, with the significand's leading bit at HIDDEN.
typedef struct {
  u128 significand;
  int exponent;
} Parts;

// Of a finite number other than zero.
static Parts split(u128 x) {
  const int biased = magnitude(x) >> FRACTION_BITS;
  const u128 significand = (x & (HIDDEN - 1)) | (biased ? HIDDEN : 0);
  const int shift = leading_zeros(significand) - EXPONENT_BITS;
  return (Parts){significand << shift, (biased ? biased : 1) - BIAS - FRACTION_BITS - shift};
}

// The bits of significand * 2^exponent in any format, without a sign. An inexact significand has
// a sticky lowest bit, and at least two bits more than the format.
static NOINLINE u128 round_to(u128 significand, int exponent, int exponent_bits,
                              int fraction_bits) {
  const int top = (1 << exponent_bits) - 1;
  int biased = exponent + 127 - leading_zeros(significand) + top / 2;
  if (!significand || biased >= top)
    return significand ? (u128)top << fraction_bits : 0;
  biased = biased < 1 ? 1 : biased;
  const int excess = biased - top / 2 - fraction_bits - exponent - 2;
  const u128 guarded = excess < 0 ? significand << -excess : shift_sticky(significand, excess);
  const u128 rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2;
  // The leading bit, and any carry out of it, add to the exponent.
  return ((u128)(biased - 1) << fraction_bits) + rounded;
}

u128 __llptx_quad_from_scaled(u128 significand, int exponent) {
  return round_to(significand, exponent, EXPONENT_BITS, FRACTION_BITS);
}

static u128 join(u128 sign, u128 significand, int exponent) {
  return (sign & SIGN) | __llptx_quad_from_scaled(significand, exponent);
}

u128 __llptx_quad_from_double(u64 bits) {
  const u128 sign = (u128)bits << 64 & SIGN, fraction = bits & ((1ull << 52) - 1);
  const int biased = bits >> 52 & 0x7FF;
  if (biased == 0x7FF)
    return sign | INFINITE | fraction << 60 | (fraction ? QUIET : 0);
  return join(sign, biased ? fraction | 1ull << 52 : fraction << 1, biased - 1075);
}

u64 __llptx_quad_narrow(u128 x, int exponent_bits, int fraction_bits) {
  const u64 sign = (u64)(x >> 127) << (exponent_bits + fraction_bits);
  if (is_zero(x))
    return sign;
  if (is_special(x)) {
    const u128 fraction = is_nan(x) ? (x | QUIET) & (HIDDEN - 1) : 0;
    return sign | ((1ull << exponent_bits) - 1) << fraction_bits |
           fraction >> (FRACTION_BITS - fraction_bits);
  }
  const Parts parts = split(x);
  return sign | round_to(parts.significand, parts.exponent, exponent_bits, fraction_bits);
}

typedef struct {
  u128 high, low;
} u256;

static u256 wide_add(u256 a, u256 b) {
  return (u256){a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
}

static u256 wide_negate(u256 a) { return wide_add((u256){~a.high, ~a.low}, (u256){0, 1}); }

static u256 wide_product(u128 a, u128 b) {
  const u128 a_high = a >> 64, a_low = (u64)a, b_high = b >> 64, b_low = (u64)b;
  // Both are under 2^127, so this sum cannot carry.
  const u128 middle = a_high * b_low + a_low * b_high;
  return wide_add((u256){a_high * b_high, a_low * b_low}, (u256){middle >> 64, middle << 64});
}

static u256 wide_shift_sticky(u256 a, int count) {
  if (count >= 128)
    return (u256){0, shift_sticky(a.high, count - 128) | (a.low != 0)};
  return (u256){a.high >> count, a.high << 1 << (127 - count) | shift_sticky(a.low, count)};
}

NOINLINE u128 __llptx_quad_fma(u128 a, u128 b, u128 c) {
  u128 sign = (a ^ b) & SIGN;
  if (is_nan(a) || is_nan(b) || is_nan(c))
    return (is_nan(a) ? a : is_nan(b) ? b : c) | QUIET;
  if (is_infinite(a) || is_infinite(b))
    return is_zero(a) || is_zero(b) || c == (INFINITE | (sign ^ SIGN)) ? NOT_A_NUMBER
                                                                       : sign | INFINITE;
  if (is_zero(a) || is_zero(b) || is_infinite(c))
    return is_zero(c) ? c & sign : c;

  // Both terms lead at bit 252 or 253, and end in zeros, so a shift that cancels loses nothing.
  const Parts x = split(a), y = split(b);
  u256 sum = wide_product(x.significand << 14, y.significand << 14);
  int exponent = x.exponent + y.exponent - 28;
  if (!is_zero(c)) {
    const Parts z = split(c);
    u256 addend = {z.significand << 12, 0};
    const int gap = z.exponent - 140 - exponent;
    if (gap > 0)
      sum = wide_shift_sticky(sum, gap), exponent += gap;
    else
      addend = wide_shift_sticky(addend, -gap);
    sum = wide_add(sum, (c & SIGN) == sign ? addend : wide_negate(addend));
    if (sum.high & SIGN)
      sum = wide_negate(sum), sign ^= SIGN;
    if (!sum.high && !sum.low)
      return 0;
  }
  const int excess = 128 - leading_zeros(sum.high);
  return join(sign, wide_shift_sticky(sum, excess).low, exponent + excess);
}

u128 __llptx_quad_add(u128 a, u128 b) { return __llptx_quad_fma(a, ONE, b); }
u128 __llptx_quad_mul(u128 a, u128 b) { return __llptx_quad_fma(a, b, SIGN); }

// Long division, a bit at a time: returns the quotient's low bits, and leaves twice the remainder.
static u128 divide(u128 *dividend, u128 divisor, int bits) {
  u128 quotient = 0;
  for (; bits; --bits) {
    const bool fits = *dividend >= divisor;
    *dividend = (*dividend - (fits ? divisor : 0)) << 1;
    quotient = quotient << 1 | fits;
  }
  return quotient;
}

NOINLINE u128 __llptx_quad_div(u128 a, u128 b) {
  // With a zero, an infinity or a NaN, the product with the divisor's inverse is exact.
  if (is_special(a) || is_special(b))
    return __llptx_quad_mul(a, is_zero(b) || is_infinite(b) ? b ^ INFINITE : b);
  Parts x = split(a), y = split(b);
  const u128 quotient = divide(&x.significand, y.significand, 117);
  return join(a ^ b, quotient | (x.significand != 0), x.exponent - y.exponent - 116);
}

NOINLINE u128 __llptx_quad_fmod(u128 a, u128 b) {
  if (is_nan(a) || is_nan(b) || is_infinite(a) || is_zero(b))
    return NOT_A_NUMBER;
  if (magnitude(a) < magnitude(b))
    return a;
  Parts x = split(a), y = split(b);
  divide(&x.significand, y.significand, x.exponent - y.exponent + 1);
  return join(a, x.significand, y.exponent - 1);
}

NOINLINE u128 __llptx_quad_sqrt(u128 x) {
  if (is_zero(x) || x == INFINITE)
    return x;
  if (x > INFINITE)
    return NOT_A_NUMBER;
  // Two bits of the radicand give one of the root. They are taken from the top of `digits`.
  const Parts parts = split(x);
  const int is_odd = parts.exponent & 1;
  u128 digits = parts.significand << (14 + is_odd), rest = 0, root = 0;
  for (int bit = 0; bit < 116; ++bit) {
    rest = rest << 2 | digits >> 126;
    digits <<= 2;
    const u128 trial = root << 2 | 1;
    root = root << 1 | (rest >= trial);
    rest -= root & 1 ? trial : 0;
  }
  return join(0, root | (rest != 0), (parts.exponent - is_odd - 118) / 2);
}

int __llptx_quad_compare(u128 a, u128 b) {
  if (is_nan(a) || is_nan(b))
    return UNORDERED;
  const __int128 x = a & SIGN ? -magnitude(a) : a, y = b & SIGN ? -magnitude(b) : b;
  return x == y ? EQUAL : x > y ? GREATER : LESS;
}

// Negative zero counts as the smaller zero.
static u128 extreme(u128 a, u128 b, int wanted, bool keeps_nan) {
  const int order = __llptx_quad_compare(a, b);
  if (order == UNORDERED)
    return keeps_nan || (is_nan(a) && is_nan(b)) ? NOT_A_NUMBER : is_nan(a) ? b : a;
  return order == EQUAL ? (wanted == LESS ? a | b : a & b) : order == wanted ? a : b;
}

u128 __llptx_quad_minnum(u128 a, u128 b) { return extreme(a, b, LESS, false); }
u128 __llptx_quad_maxnum(u128 a, u128 b) { return extreme(a, b, GREATER, false); }
u128 __llptx_quad_minimum(u128 a, u128 b) { return extreme(a, b, LESS, true); }
u128 __llptx_quad_maximum(u128 a, u128 b) { return extreme(a, b, GREATER, true); }

// `nudge` quarters are added to the magnitude before its fraction is dropped.
static NOINLINE u128 to_integer(u128 x, int nudge, bool ties_to_even) {
  if (is_special(x) || split(x).exponent >= 0)
    return is_nan(x) ? x | QUIET : x;
  const Parts parts = split(x);
  const u128 quarters = shift_sticky(parts.significand << 2, -parts.exponent);
  return join(x, (quarters + nudge + (ties_to_even & quarters >> 2)) >> 2, 0);
}

u128 __llptx_quad_trunc(u128 x) { return to_integer(x, 0, false); }
u128 __llptx_quad_floor(u128 x) { return to_integer(x, x & SIGN ? 3 : 0, false); }
u128 __llptx_quad_ceil(u128 x) { return to_integer(x, x & SIGN ? 0 : 3, false); }
u128 __llptx_quad_round(u128 x) { return to_integer(x, 2, false); }
u128 __llptx_quad_roundeven(u128 x) { return to_integer(x, 1, true); }

// That of frexp.
int __llptx_quad_exponent(u128 x) {
  return is_special(x) ? 0 : split(x).exponent + FRACTION_BITS + 1;
}

u128 __llptx_quad_ldexp(u128 x, int count) {
  if (is_special(x))
    return is_nan(x) ? x | QUIET : x;
  const Parts parts = split(x);
  const int limit = 4 * BIAS;
  count = count > limit ? limit : count < -limit ? -limit : count;
  return join(x, parts.significand, parts.exponent + count);
}

NOINLINE u128 __llptx_quad_powi(u128 x, int power) {
  u128 product = ONE;
  for (unsigned rest = power < 0 ? -(unsigned)power : (unsigned)power; rest; rest >>= 1) {
    product = rest & 1 ? __llptx_quad_mul(product, x) : product;
    x = __llptx_quad_mul(x, x);
  }
  return power < 0 ? __llptx_quad_div(ONE, product) : product;
}
