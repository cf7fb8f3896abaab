// The names of <math.h>. Exact operations are instructions, and the rest is libdevice's.

// On NVPTX, `long double` is `double`.
#define EACH_PRECISION(define, name, ...)                                                          \
  define(float, name##f, f, __VA_ARGS__) define(double, name, , __VA_ARGS__)                       \
      define(double, name##l, , __VA_ARGS__)

#define X(T) (T x), (x)
#define XY(T) (T x, T y), (x, y)
#define XYZ(T) (T x, T y, T z), (x, y, z)
#define X_INT(T) (T x, int n), (x, n)
#define INT_X(T) (int n, T x), (n, x)
#define X_OUT(T) (T x, T * out), (x, out)
#define X_OUT_OUT(T) (T x, T * sine, T * cosine), (x, sine, cosine)
#define X_INT_OUT(T) (T x, int *out), (x, out)
#define XY_INT_OUT(T) (T x, T y, int *out), (x, y, out)

#define SAME(T) T
#define INT(T) int
#define LONG(T) long
#define VOID(T) void

#define APPLY(macro, ...) macro(__VA_ARGS__)
#define FORWARD(Result, name, target, parameters, arguments)                                       \
  Result name parameters { return target arguments; }
#define DECLARE_AND_FORWARD(Result, name, target, parameters, arguments)                           \
  Result target parameters;                                                                        \
  FORWARD(Result, name, target, parameters, arguments)

#define TO_BUILTIN(T, name, suffix, base, Result, Shape)                                           \
  APPLY(FORWARD, Result(T), name, __builtin_##base##suffix, Shape(T))
#define TO_LIBDEVICE(T, name, suffix, base, Result, Shape)                                         \
  APPLY(DECLARE_AND_FORWARD, Result(T), name, __nv_##base##suffix, Shape(T))

#define BUILTIN(name, Result, Shape) EACH_PRECISION(TO_BUILTIN, name, name, Result, Shape)
#define LIBDEVICE(name, Result, Shape) EACH_PRECISION(TO_LIBDEVICE, name, name, Result, Shape)

// clang-format off
BUILTIN(sqrt, SAME, X) BUILTIN(fabs, SAME, X) BUILTIN(floor, SAME, X) BUILTIN(ceil, SAME, X)
BUILTIN(trunc, SAME, X) BUILTIN(round, SAME, X) BUILTIN(roundeven, SAME, X) BUILTIN(rint, SAME, X)
BUILTIN(nearbyint, SAME, X) BUILTIN(copysign, SAME, XY) BUILTIN(fmin, SAME, XY)
BUILTIN(fmax, SAME, XY) BUILTIN(fma, SAME, XYZ) BUILTIN(lround, LONG, X) BUILTIN(llround, LONG, X)
BUILTIN(lrint, LONG, X) BUILTIN(llrint, LONG, X)

LIBDEVICE(sin, SAME, X) LIBDEVICE(cos, SAME, X) LIBDEVICE(tan, SAME, X) LIBDEVICE(asin, SAME, X)
LIBDEVICE(acos, SAME, X) LIBDEVICE(atan, SAME, X) LIBDEVICE(atan2, SAME, XY)
LIBDEVICE(sinh, SAME, X) LIBDEVICE(cosh, SAME, X) LIBDEVICE(tanh, SAME, X)
LIBDEVICE(asinh, SAME, X) LIBDEVICE(acosh, SAME, X) LIBDEVICE(atanh, SAME, X)
LIBDEVICE(sinpi, SAME, X) LIBDEVICE(cospi, SAME, X)
LIBDEVICE(sincos, VOID, X_OUT_OUT) LIBDEVICE(sincospi, VOID, X_OUT_OUT)
LIBDEVICE(exp, SAME, X) LIBDEVICE(exp2, SAME, X) LIBDEVICE(exp10, SAME, X) LIBDEVICE(expm1, SAME, X)
LIBDEVICE(log, SAME, X) LIBDEVICE(log2, SAME, X) LIBDEVICE(log10, SAME, X) LIBDEVICE(log1p, SAME, X)
LIBDEVICE(logb, SAME, X) LIBDEVICE(ilogb, INT, X) LIBDEVICE(pow, SAME, XY) LIBDEVICE(cbrt, SAME, X)
LIBDEVICE(rsqrt, SAME, X) LIBDEVICE(hypot, SAME, XY) LIBDEVICE(erf, SAME, X) LIBDEVICE(erfc, SAME, X)
LIBDEVICE(lgamma, SAME, X) LIBDEVICE(tgamma, SAME, X) LIBDEVICE(fdim, SAME, XY)
LIBDEVICE(fmod, SAME, XY) LIBDEVICE(remainder, SAME, XY) LIBDEVICE(remquo, SAME, XY_INT_OUT)
LIBDEVICE(nextafter, SAME, XY) LIBDEVICE(ldexp, SAME, X_INT) LIBDEVICE(scalbn, SAME, X_INT)
LIBDEVICE(frexp, SAME, X_INT_OUT) LIBDEVICE(modf, SAME, X_OUT)
LIBDEVICE(j0, SAME, X) LIBDEVICE(j1, SAME, X) LIBDEVICE(jn, SAME, INT_X)
LIBDEVICE(y0, SAME, X) LIBDEVICE(y1, SAME, X) LIBDEVICE(yn, SAME, INT_X)
    // clang-format on

    static int saturated(long n) {
  return n > 1 << 30 ? 1 << 30 : n < -(1 << 30) ? -(1 << 30) : n;
}
float scalblnf(float x, long n) { return scalbnf(x, saturated(n)); }
double scalbln(double x, long n) { return scalbn(x, saturated(n)); }
float nanf(const char *) { return __builtin_nanf(""); }
double nan(const char *) { return __builtin_nan(""); }
