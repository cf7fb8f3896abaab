// The math functions, on ordinary values, on large ones, and on denormals.
#define PUT(value) out[96 * row++ + i] = (value);

// clang-format off
#define FUNCTIONS(T, x, y)                                                                         \
  T other; int whole;                                                                              \
  PUT(acos(x)) PUT(acosh(x)) PUT(acospi(x)) PUT(asin(x)) PUT(asinh(x)) PUT(asinpi(x)) PUT(atan(x)) \
  PUT(atan2(x, y)) PUT(atanh(x)) PUT(atanpi(x)) PUT(atan2pi(x, y)) PUT(cbrt(x)) PUT(ceil(x))       \
  PUT(cos(x)) PUT(cosh(x)) PUT(cospi(x)) PUT(erf(x)) PUT(erfc(x)) PUT(exp(x)) PUT(exp2(x))         \
  PUT(exp10(x)) PUT(expm1(x)) PUT(fdim(x, y)) PUT(floor(x)) PUT(fma(x, y, x)) PUT(fmax(x, y))      \
  PUT(fmod(x, y)) PUT(fract(x, &other)) PUT(other) PUT(frexp(x, &whole)) PUT(whole)                \
  PUT(hypot(x, y)) PUT(ilogb(x)) PUT(ldexp(x, (int)i - 48)) PUT(log(x)) PUT(log2(x)) PUT(log10(x)) \
  PUT(log1p(x)) PUT(logb(x)) PUT(maxmag(x, y)) PUT(modf(x, &other)) PUT(other)                     \
  PUT(nextafter(x, y)) PUT(pow(fabs(x), y)) PUT(pown(x, (int)i % 7 - 3)) PUT(powr(fabs(x), y))     \
  PUT(remainder(x, y)) PUT(remquo(x, y, &whole)) PUT(whole % 8) PUT(rint(x))                       \
  PUT(rootn(x, (int)i % 3 + 1)) PUT(round(x)) PUT(rsqrt(x)) PUT(sin(x)) PUT(sincos(x, &other))     \
  PUT(other) PUT(sinh(x)) PUT(sinpi(x)) PUT(sqrt(x)) PUT(tan(x)) PUT(tanh(x)) PUT(tanpi(x))        \
  PUT(trunc(x)) PUT(sign(x)) PUT(degrees(x))
// clang-format on

// `least` is the least positive value, and `limit` the logarithm of the least normal one.
#define KERNEL(T, least, limit)                                                                    \
  __attribute__((noinline)) void all_##T(global T *out, T x, T y) {                                \
    const size_t i = get_global_id(0);                                                             \
    int row = 0;                                                                                   \
    FUNCTIONS(T, x, y)                                                                             \
  }                                                                                                \
  kernel void ordinary_##T(global const int *in, global T *out) {                                  \
    const size_t i = get_global_id(0);                                                             \
    all_##T(out, (in[i] >> 8) * (T)(i % 3 ? 0x1p-22f : 0x1p-17f), (in[i + 96] >> 8) * 0x1p-21f);   \
  }                                                                                                \
  kernel void large_##T(global const int *in, global T *out) {                                     \
    const size_t i = get_global_id(0);                                                             \
    all_##T(out, (in[i] >> 8) * (T)(1ul << i % 60) * 0x1p-10f, (in[i + 96] >> 8) * 0x1p-21f);      \
  }                                                                                                \
  kernel void denormal_##T(global const int *in, global T *out) {                                  \
    const size_t i = get_global_id(0);                                                             \
    const T x = (in[i] >> 9 | 1) * least;                                                          \
    all_##T(out, x, i % 2 ? (in[i + 96] >> 12 | 1) * least : (in[i + 96] >> 8) * 0x1p-23f);        \
  }                                                                                                \
  kernel void underflow_##T(global const int *in, global T *out) {                                 \
    const size_t i = get_global_id(0);                                                             \
    all_##T(out, limit * (i % 3 == 0 ? 1 : i % 3 == 1 ? 1.4427f : 0.4343f) - i / 32.0f, 0.5f);     \
  }

KERNEL(float, 0x1p-149f, -87.5f)
KERNEL(double, 0x1p-1074, -708.5)
