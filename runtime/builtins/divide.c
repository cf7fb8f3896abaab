// 128-bit division, a word at a time. LLVM's own takes a round for each bit.

typedef unsigned __int128 u128;
typedef unsigned long long u64;

// One 32-bit digit of (*rest : digit) / divisor. The divisor's top bit is set, and *rest is less.
static u64 next_digit(u64 *rest, u64 digit, u64 divisor) {
  // An estimate from the divisor's top half is at most two too large.
  u64 quotient = *rest / (divisor >> 32);
  const u64 left = (*rest - quotient * (divisor >> 32)) << 32 | digit;
  const u64 owed = quotient * (unsigned)divisor;
  if (left < owed)
    quotient -= owed - left > divisor ? 2 : 1;
  *rest = (*rest << 32 | digit) - quotient * divisor;
  return quotient;
}

// The high word of the dividend is less than the divisor.
static u64 divide_by_word(u128 dividend, u64 divisor) {
  const int shift = __builtin_clzll(divisor);
  const u64 low = (u64)dividend << shift;
  u64 rest = dividend << shift >> 64;
  const u64 high_digit = next_digit(&rest, low >> 32, divisor << shift);
  return high_digit << 32 | next_digit(&rest, (unsigned)low, divisor << shift);
}

__attribute__((noinline)) static u128 divide_wide(u128 dividend, u128 divisor) {
  const u64 top = divisor >> 64;
  u64 high = 0, word = divisor;
  u128 part = dividend;
  int shift = 0;
  if (top) {
    // The leading words give a quotient that is right or one too large.
    shift = 63 - __builtin_clzll(top);
    word = divisor >> 1 >> shift;
    part = dividend >> 1;
  } else if (dividend >> 64 >= word) {
    high = (u64)(dividend >> 64) / word;
    part -= (u128)(high * word) << 64;
  }
  u64 low = divide_by_word(part, word) >> shift;
  if (top) {
    low -= low != 0;
    low += dividend - low * divisor >= divisor;
  }
  return (u128)high << 64 | low;
}

u128 __llptx_divide(u128 dividend, u128 divisor) {
  return (dividend | divisor) >> 64 ? divide_wide(dividend, divisor) : (u64)dividend / (u64)divisor;
}
