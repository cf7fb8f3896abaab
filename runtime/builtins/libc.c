// The parts of the C library that need no operating system. printf is a rewrite instead.
#include "driver.h"

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

int puts(const char *line) { return vprintf("%s\n", &line) < 0 ? -1 : 1; }
int putchar(int character) { return vprintf("%c", &character) < 0 ? -1 : (unsigned char)character; }

void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *block = __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return block ? __builtin_memset(block, 0, bytes) : nullptr;
}

[[noreturn]] void abort(void) { __builtin_trap(); }
[[noreturn]] void __stack_chk_fail(void) { __builtin_trap(); }

// As glibc and musl, then Darwin, then newlib spell a failed assertion.
[[noreturn]] void __assert_fail(const char *test, const char *file, unsigned line,
                                const char *function) {
  __assertfail(test, file, line, function, 1);
  __builtin_trap();
}

[[noreturn]] void __assert_rtn(const char *function, const char *file, int line, const char *test) {
  __assert_fail(test, file, line, function);
}

[[noreturn]] void __assert_func(const char *file, int line, const char *function,
                                const char *test) {
  __assert_fail(test, file, line, function);
}
