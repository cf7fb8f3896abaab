// Complex products and quotients, which C's Annex G keeps infinite where a part would be NaN.

#define sign_of __builtin_elementwise_copysign
#define is_infinite(z) (__builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z))
#define is_finite(z) (__builtin_isfinite(__real__ z) && __builtin_isfinite(__imag__ z))
#define is_lost(z) (__builtin_isnan(__real__ z) && __builtin_isnan(__imag__ z))

#define DEFINE(T, multiply, divide, ldexp, frexp)                                                  \
  /* An infinite number's direction; for any other, itself with zero in place of NaN. */           \
  static _Complex T multiply##_direction(_Complex T z) {                                           \
    T parts[] = {__real__ z, __imag__ z};                                                          \
    for (int i = 0; i < 2; ++i)                                                                    \
      if (is_infinite(z) || __builtin_isnan(parts[i]))                                             \
        parts[i] = sign_of((T)(__builtin_isinf(parts[i]) != 0), parts[i]);                         \
    return __builtin_complex(parts[0], parts[1]);                                                  \
  }                                                                                                \
                                                                                                   \
  static _Complex T multiply##_plain(_Complex T z, _Complex T w, T scale) {                        \
    return __builtin_complex(scale * (__real__ z * __real__ w - __imag__ z * __imag__ w),          \
                             scale * (__real__ z * __imag__ w + __imag__ z * __real__ w));         \
  }                                                                                                \
                                                                                                   \
  _Complex T multiply(T a, T b, T c, T d) {                                                        \
    const _Complex T z = __builtin_complex(a, b), w = __builtin_complex(c, d);                     \
    const _Complex T product = multiply##_plain(z, w, 1);                                          \
    const bool overflows = is_infinite(__builtin_complex(a * c, b * d)) ||                         \
                           is_infinite(__builtin_complex(a * d, b * c));                           \
    if (is_lost(product) && (is_infinite(z) || is_infinite(w) || overflows))                       \
      return multiply##_plain(multiply##_direction(z), multiply##_direction(w), __builtin_inff()); \
    return product;                                                                                \
  }                                                                                                \
                                                                                                   \
  _Complex T divide(T a, T b, T c, T d) {                                                          \
    const _Complex T z = __builtin_complex(a, b), conjugate = __builtin_complex(c, -d);            \
    /* The divisor is scaled to about 1, so that its square neither overflows nor vanishes. */     \
    int exponent = 1;                                                                              \
    const T size = __builtin_elementwise_max(sign_of(c, (T)1), sign_of(d, (T)1));                  \
    if (__builtin_isfinite(size) && size != 0)                                                     \
      frexp(size, &exponent);                                                                      \
    const T real = ldexp(c, 1 - exponent), imaginary = ldexp(d, 1 - exponent);                     \
    const T norm = real * real + imaginary * imaginary;                                            \
    const _Complex T top = multiply##_plain(z, __builtin_complex(real, -imaginary), 1);            \
    const _Complex T quotient = __builtin_complex(ldexp(__real__ top / norm, 1 - exponent),        \
                                                  ldexp(__imag__ top / norm, 1 - exponent));       \
    if (!is_lost(quotient))                                                                        \
      return quotient;                                                                             \
    const T infinity = __builtin_inff();                                                           \
    if (norm == 0)                                                                                 \
      return __builtin_complex(sign_of(infinity, c) * a, sign_of(infinity, c) * b);                \
    if (is_infinite(z) && is_finite(conjugate))                                                    \
      return multiply##_plain(multiply##_direction(z), conjugate, infinity);                       \
    if (is_finite(z) && is_infinite(conjugate))                                                    \
      return multiply##_plain(z, multiply##_direction(conjugate), 0);                              \
    return quotient;                                                                               \
  }

DEFINE(float, __mulsc3, __divsc3, __builtin_ldexpf, __builtin_frexpf)
DEFINE(double, __muldc3, __divdc3, __builtin_ldexp, __builtin_frexp)
