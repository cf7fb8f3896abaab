// Calls what C and C++ code expects of its libraries. The test runs this on the host and as PTX.
typedef __SIZE_TYPE__ size_t;

#ifdef __NVPTX__
#define ENTRY __attribute__((device_kernel))
#else
#define ENTRY
#endif

int abs(int), memcmp(const void *, const void *, size_t), bcmp(const void *, const void *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
long labs(long);
size_t strlen(const char *), strnlen(const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *calloc(size_t, size_t), free(void *);
char *memchr(const void *, int, size_t), *memrchr(const void *, int, size_t);
char *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
char *strcpy(char *, const char *), *strcat(char *, const char *);
char *strncpy(char *, const char *, size_t), *strncat(char *, const char *, size_t);

// operator new and delete, and the guards of static locals.
void *_Znwm(size_t), *_ZnamSt11align_val_t(size_t, size_t);
void _ZdlPvm(void *, size_t), _ZdaPvSt11align_val_t(void *, size_t);
int __cxa_guard_acquire(long *);
void __cxa_guard_release(long *);

#define PUT(value) (*out++ = (value))
#define SIGN(value) PUT(((value) > 0) - ((value) < 0))
#define PLACE(found) PUT((found) ? (found) - text : -1)

static double *strings(double *out) {
  char text[40], other[40];
  strcat(strcpy(text, "a warp "), "in a block");
  PUT(strlen(text)), PUT(strnlen(text, 4)), PUT(strspn(text, "aw ")), PUT(strcspn(text, "ki"));
  PLACE(strchr(text, 'p')), PLACE(strchr(text, 0)), PLACE(strchr(text, 'z'));
  PLACE(strrchr(text, 'a')), PLACE(memchr(text, 'n', 9)), PLACE(memrchr(text, ' ', 9));
  PLACE(strstr(text, "a b")), PLACE(strstr(text, "")), PLACE(strstr(text, "blocks"));
  PLACE(strpbrk(text, "lr")), PLACE(strpbrk(text, "z"));
  SIGN(strcmp(text, "a warp")), SIGN(strcmp("a\xff", text)), SIGN(strncmp(text, "a wasp", 4));
  SIGN(memcmp(text, "a wasp", 6)), PUT(!bcmp(text, "a w", 3));
  strncat(strncpy(memset(other, 'x', sizeof other), "ab", 5), text, 1);
  memmove(memcpy(other + 8, text, 8) + 1, other + 8, 7);
  for (int i = 0; i < 18; ++i)
    PUT(other[i]);
  return out;
}

static double *memory(double *out) {
  int *zeros = calloc(3, sizeof(int)), *one = _Znwm(sizeof(int));
  char *aligned = _ZnamSt11align_val_t(512, 256);
  *one = aligned[511] = 1;
  PUT(zeros[2] + *one), PUT((size_t)aligned % 256 + aligned[511]);
  free(zeros), _ZdlPvm(one, sizeof(int)), _ZdaPvSt11align_val_t(aligned, 256);
  static long guard;
  PUT(__cxa_guard_acquire(&guard));
  __cxa_guard_release(&guard);
  PUT(__cxa_guard_acquire(&guard)), PUT(*(char *)&guard);
  return out;
}

#define BOTH(macro, name) macro(float, name##f) macro(double, name)
#define UNARY(T, name)                                                                             \
  T name(T);                                                                                       \
  PUT(name(x));
#define BINARY(T, name)                                                                            \
  T name(T, T);                                                                                    \
  PUT(name(y, x));
#define TO_LONG(T, name)                                                                           \
  long name(T);                                                                                    \
  PUT(name(y));
#define SCALED(T, name)                                                                            \
  T name(T, int);                                                                                  \
  PUT(name(x, 3));
#define ONE(name) BOTH(UNARY, name)
#define TWO(name) BOTH(BINARY, name)

static double *math(double *out, double x, double y) {
  // clang-format off
  ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh)
  ONE(atanh) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p)
  ONE(logb) ONE(sqrt) ONE(cbrt) ONE(erf) ONE(erfc) ONE(lgamma) ONE(tgamma) ONE(fabs) ONE(floor)
  ONE(ceil) ONE(trunc) ONE(round) ONE(rint) ONE(nearbyint) ONE(j0) ONE(j1) ONE(y0) ONE(y1)
  TWO(atan2) TWO(pow) TWO(hypot) TWO(fmod) TWO(remainder) TWO(fdim) TWO(fmin) TWO(fmax)
  TWO(copysign) TWO(nextafter) BOTH(TO_LONG, lround) BOTH(TO_LONG, lrint) BOTH(SCALED, ldexp)
  BOTH(SCALED, scalbn)
      // clang-format on
      double frexp(double, int *),
      modf(double, double *), remquo(double, double, int *), jn(int, double);
  void sincos(double, double *, double *);
  int whole;
  PUT(frexp(y, &whole)), PUT(whole), PUT(remquo(y, x, &whole)), PUT(whole & 7), PUT(jn(2, y));
  out[1] = modf(y, out);
  sincos(x, out + 2, out + 3);
  out += 4;
  PUT(abs(-y)), PUT(labs(-y * 1e10));
  return out;
}

#define COMPLEX(T, largest)                                                                        \
  for (int i = 0; i < 6 * 6; ++i) {                                                                \
    const T infinity = __builtin_inff(), nan = __builtin_nanf("");                                 \
    const T parts[][2] = {{x, y}, {-y, 1}, {0, 0}, {infinity, nan}, {nan, 1}, {1, -infinity}};     \
    const _Complex T z = __builtin_complex(parts[i / 6][0], parts[i / 6][1]);                      \
    const _Complex T w = __builtin_complex(parts[i % 6][0], parts[i % 6][1]);                      \
    PUT(__real__(z * w)), PUT(__imag__(z * w)), PUT(__real__(z / w)), PUT(__imag__(z / w));        \
  }                                                                                                \
  PUT(__real__(__builtin_complex((T)x, (T)y) / __builtin_complex(largest, largest)) * largest);

static double *complex(double *out, double x, double y) {
  COMPLEX(float, 1e30f)
  COMPLEX(double, 1e300)
  return out;
}

// The first value is how many there are.
ENTRY void run(double *out, double x, double y) {
  *out = complex(math(memory(strings(out + 1)), x, y), x, y) - out;
}

#ifndef __NVPTX__
long write(int, const void *, size_t);

int main(void) {
  static double out[1000];
  run(out, 0.625, 6.5);
  return write(1, out, sizeof out) != sizeof out;
}
#endif
