// Replaces the functions of libclc that flush denormals whatever the options say, and its
// `tgamma`, which is less exact than OpenCL allows. libdevice follows the options.
#include "common.h"

#define UNARY(T, name, replacement)                                                                \
  T replacement(T);                                                                                \
  T OVERLOAD name(T x) { return replacement(x); }                                                  \
  EACH_VECTOR(SPLIT_1, T, name, T)

#define BINARY(name, Y, replacement)                                                               \
  float replacement(float, Y);                                                                     \
  float OVERLOAD name(float x, Y y) { return replacement(x, y); }                                  \
  EACH_VECTOR(SPLIT_2, float, name, float, Y)

UNARY(float, exp, __nv_expf)
UNARY(float, exp2, __nv_exp2f)
UNARY(float, erfc, __nv_erfcf)
UNARY(float, tgamma, __nv_tgammaf)
UNARY(double, tgamma, __nv_tgamma)
BINARY(fmod, float, __nv_fmodf)
BINARY(remainder, float, __nv_remainderf)
BINARY(ldexp, int, __nv_ldexpf)

// libdevice has no `rootn`, and too few bits of `remquo`'s quotient. No `float` is denormal as a
// `double`.
double OVERLOAD rootn(double, int);
double OVERLOAD remquo(double, double, int *);
float OVERLOAD rootn(float x, int n) { return rootn((double)x, n); }
float OVERLOAD remquo(float x, float y, int *low) { return remquo((double)x, (double)y, low); }
EACH_VECTOR(SPLIT_2, float, rootn, float, int)

#define VECTORS(n, ...)                                                                            \
  float##n OVERLOAD ldexp(float##n x, int y) { return ldexp(x, (int##n)y); }                       \
  float##n OVERLOAD remquo(float##n x, float##n y, int##n *low) {                                  \
    for (int lane = 0; lane < n; ++lane)                                                           \
      x[lane] = remquo(x[lane], y[lane], (int *)low + lane);                                       \
    return x;                                                                                      \
  }
EACH_VECTOR(VECTORS)
